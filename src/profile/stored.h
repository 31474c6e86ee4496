// What one .prof file holds, in today's format. See profile_format.h for the meaning.
#pragma once

#include "format/profile_format.h"

#include <glib.h>
#include <stdbool.h>

// 36 years. No real time is longer, and a few such can be added without overflow.
#define LONGEST_NS (UINT64_C(1) << 60)

typedef struct {
    const char *key;
    const char *path;
    ProfileModule header;
} FileModule;

typedef struct {
    const char *name;
    const char *unit;
    uint32_t flags;
} FileMetric;

typedef struct {
    uint32_t kind;
    const char *name;
} FileKind;

typedef struct {
    ProfileThread header;
    const char *name;
    const ProfileNode *nodes; // at least the root
    size_t node_count;
    const ProfileStack *stacks; // at least the empty one
    size_t stack_count;
    bool is_in_team;
    GArray *values; // ProfileValue, of the thread, its nodes and its stacks
} FileThread;

typedef struct {
    uint32_t kind;
    uint32_t record_size;
    int thread; // the index of the latest CHUNK_THREAD, or -1
    const void *data;
    size_t size;
} FileChunk;

// Its pointers are valid until it is closed.
typedef struct {
    uint32_t version;
    ProfileProcess process;
    const char *program;
    const char *host;
    GArray *modules;    // FileModule
    GPtrArray *names;   // const char *
    GPtrArray *notices; // const char *
    GArray *metrics;    // FileMetric
    GArray *kinds;      // FileKind
    GArray *values;     // ProfileValue, of the process
    GArray *threads;    // FileThread
    GArray *chunks;     // FileChunk: the threads' nodes, and all other kinds below 64
    GBytes *bytes;
    GPtrArray *copies; // of records that had to be rewritten
} StoredFile;

// The path that a node is, or that it is a site of.
static inline uint32_t node_target(const FileThread *thread, uint32_t node)
{
    return node ? thread->nodes[node].target : 0;
}

// The path itself, or for a region that of the function around it.
static inline uint32_t node_function(const FileThread *thread, uint32_t path)
{
    while (path && thread->nodes[path].kind == NODE_REGION)
        path = thread->nodes[path].parent;
    return path;
}

// Whether the node is a call to MPI, for I/O or to wait.
static inline bool node_is_wrapped(const FileThread *thread, uint32_t node)
{
    uint16_t kind = thread->nodes[node_target(thread, node)].kind;
    return kind == NODE_MPI || kind == NODE_IO || kind == NODE_WAIT;
}
