// One .prof file, checked from end to end, so that a damaged one is refused before any of it
// counts.
#pragma once

#include "format/profile_format.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *key;
    const char *path;
    uint64_t modified_unix_ns;
} FileModule;

typedef struct {
    const ProfileThread *header;
    const Format1Node *nodes;
    size_t node_count;
} FileThread;

typedef struct {
    uint32_t kind;
    int thread; // the index of the latest CHUNK_THREAD, or -1
    const void *data;
    size_t size;
} FileChunk;

// Its pointers are valid until it is closed.
typedef struct {
    GMappedFile *mapping;
    const ProfileProcess *process;
    const char *program;
    const char *host;
    GArray *modules;    // FileModule
    GPtrArray *names;   // const char *
    GPtrArray *notices; // const char *
    GArray *threads;    // FileThread
    GArray *chunks;     // FileChunk: those of all other kinds below 64
} ProfileFile;

ProfileFile *profile_file_open(const char *path, GError **error);
void profile_file_close(ProfileFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileFile, profile_file_close)

// Reads only the start of a file. `program` may be NULL; the caller frees what it gets.
bool profile_file_peek(const char *path, ProfileProcess *process, char **program, GError **error);

// Whether the file starts as a profile of any version does.
bool profile_file_is_ours(const char *path);
