// The per-file totals behind `--view io`, and the file that each descriptor refers to.
//
// The table has room for FILES_LIMIT files. After that a new file takes the place of one that has
// cost little time, whose totals go to a record for "other files". Nothing here changes errno.
#pragma once

#include "format/files_format.h"
#include "runtime/base/spin_lock.h"

#include <stddef.h>

typedef struct Node Node;

enum { FILES_LIMIT = 4096, DESCRIPTORS_PER_BLOCK = 512, DESCRIPTOR_BLOCKS = 2048 };

typedef struct File {
    uint64_t serial; // changes when another file takes this record
    uint64_t calls[FILE_OPERATIONS];
    uint64_t ticks[FILE_OPERATIONS];
    uint64_t bytes[FILE_OPERATIONS];
    uint64_t hash;
    struct File *next_in_bucket;
    bool is_regular; // a descriptor of it has proved so
    char name[927];  // a longer one keeps its end
} File;

// How a call on a descriptor may block.
typedef enum {
    CHANNEL_UNKNOWN,
    CHANNEL_PROMPT, // a file, a device, or anything with O_NONBLOCK
    CHANNEL_PIPE,
    CHANNEL_SOCKET,
    CHANNEL_TERMINAL,
} Channel;

typedef struct {
    File *file;
    uint64_t serial; // the file's, when it was looked up
    Channel channel;
    // For a stream that is also used through getc_unlocked or putc_unlocked, which are inline: how
    // far into its buffer the bytes have been counted.
    bool used_inline;
    size_t counted[FILE_OTHER];
} Descriptor;

// Each is NULL until one of its descriptors is used.
extern Descriptor *descriptor_blocks[DESCRIPTOR_BLOCKS] __attribute__((visibility("hidden")));

// The record for calls that have no open file, such as stat and a failed open.
extern File files_none __attribute__((visibility("hidden")));

File *files_by_name(const char *name);

// Asks the kernel what the descriptor refers to. Returns NULL if it is not open.
File *files_look_up(int fd);

// May spare that for one that has just been opened by this path, from the current folder.
void files_note_opened(int fd, const char *path);

static inline Descriptor *descriptor_of(int fd)
{
    unsigned number = (unsigned)fd / DESCRIPTORS_PER_BLOCK;
    Descriptor *block = number < DESCRIPTOR_BLOCKS ? descriptor_blocks[number] : NULL;
    return block ? &block[(unsigned)fd % DESCRIPTORS_PER_BLOCK] : NULL;
}

// Its file if that is known already, else NULL. NULL is accepted.
static inline File *descriptor_file(const Descriptor *descriptor)
{
    File *file = descriptor ? descriptor->file : NULL;
    return file && file->serial == descriptor->serial ? file : NULL;
}

static inline File *files_remembered(int fd)
{
    return descriptor_file(descriptor_of(fd));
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
