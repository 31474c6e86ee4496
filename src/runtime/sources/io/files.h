// The per-file totals behind `--view io`, and the file that each descriptor refers to.
//
// The table has room for FILES_LIMIT files. After that a new file takes the place of one that has
// cost little time, whose totals go to a record for "other files". Nothing here changes errno.
#pragma once

#include "format/files_format.h"
#include "runtime/base/spin_lock.h"

#include <stddef.h>

typedef struct Node Node;

enum { FILES_LIMIT = 4096, DESCRIPTORS_REMEMBERED = 65536 };

typedef struct File {
    uint64_t serial; // changes when another file takes this record
    uint64_t calls[FILE_OPERATIONS];
    uint64_t ticks[FILE_OPERATIONS];
    uint64_t bytes[FILE_OPERATIONS];
    uint64_t hash;
    struct File *next_in_bucket;
    char name[928]; // a longer one keeps its end
} File;

typedef struct {
    File *file;
    uint64_t serial;   // the file's, when it was looked up
    Node *latest_call; // see recorder_known_call
    bool is_pipe;      // one without a name
    // For a stream that is also used through getc_unlocked or putc_unlocked, which are inline: how
    // far into its buffer the bytes have been counted.
    bool used_inline;
    size_t counted[FILE_OTHER];
} Descriptor;

// NULL until the first file is used.
extern Descriptor *descriptors __attribute__((visibility("hidden")));

// The record for calls that have no open file, such as stat and a failed open.
extern File files_none __attribute__((visibility("hidden")));

File *files_by_name(const char *name);

// Asks the kernel what the descriptor refers to. Returns NULL if it is not open.
File *files_look_up(int fd);

static inline Descriptor *descriptor_of(int fd)
{
    return descriptors && (unsigned)fd < DESCRIPTORS_REMEMBERED ? &descriptors[fd] : NULL;
}

// The descriptor's file if that is known already, else NULL.
static inline File *files_remembered(int fd)
{
    const Descriptor *descriptor = descriptor_of(fd);
    File *file = descriptor ? descriptor->file : NULL;
    return file && file->serial == descriptor->serial ? file : NULL;
}

static inline File *files_by_descriptor(int fd)
{
    File *file = files_remembered(fd);
    return file ? file : files_look_up(fd);
}

// For descriptors that are closed or replaced.
void files_forget(unsigned first, unsigned last);

// Adds one call. `file` is NULL if it has none.
static inline void file_add_call(File *file, ProfileFileOperation operation, uint64_t ticks,
                                 uint64_t bytes)
{
    file = file ? file : &files_none;
    SHARED_ADD(file->calls[operation], 1);
    if (ticks)
        SHARED_ADD(file->ticks[operation], ticks);
    if (bytes)
        SHARED_ADD(file->bytes[operation], bytes);
}
