// One .prof file, checked from end to end, so that a damaged one is refused before any of it
// counts.
#pragma once

#include "format/profile_format.h"

#include <glib.h>
#include <stdbool.h>

struct file_module {
    const char *key;
    const char *path;
    uint64_t modified_unix_ns;
};

struct file_thread {
    const struct profile_thread *header;
    const struct profile_node *nodes;
    size_t node_count;
};

struct file_chunk {
    uint32_t kind;
    int thread; // the index of the latest CHUNK_THREAD, or -1
    const void *data;
    size_t size;
};

// Its pointers are valid until it is closed.
typedef struct {
    GMappedFile *mapping;
    const struct profile_process *process;
    const char *program;
    const char *host;
    GArray *modules;    // struct file_module
    GPtrArray *names;   // const char *
    GPtrArray *notices; // const char *
    GArray *threads;    // struct file_thread
    GArray *chunks;     // struct file_chunk: those of all other kinds below 64
} ProfileFile;

ProfileFile *profile_file_open(const char *path, GError **error);
void profile_file_close(ProfileFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileFile, profile_file_close)

// Reads only the start of a file. `program` may be NULL; the caller frees what it gets.
bool profile_file_peek(const char *path, struct profile_process *process, char **program,
                       GError **error);

// Whether the file starts as a profile of any version does.
bool profile_file_is_ours(const char *path);
