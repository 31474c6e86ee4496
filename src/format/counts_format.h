// CHUNK_EDGE_COUNTS: how often a process built with --counts took the edges of its control-flow
// graphs. The graphs are in the modules' symbol files; src/loops/graph/unit.h describes them.
//
// The chunk is a series of ProfileEdgeCounts, each followed by its counters, as uint64_t.
// Functions that never ran are left out, and the same key may occur more than once.
#pragma once

#include <stdint.h>

// A locked add costs many times a plain one, and even a serial MPI program has several threads. So
// on x86-64 each counter is there twice: the thread that loaded the program or library has one to
// itself, and all others share the second. This variable holds the pointer of that thread.
#define UNLOCKED_THREAD "profwrap_unlocked_thread"

// Objects keep counters in a section of this name, in the chunk's layout. GCC's locked ones are
// gcov's.
#define COUNTERS_SECTION "profwrap_counters"

// Names one function's graph in one object file. From GCC, these are its own numbers.
typedef struct {
    uint32_t unit;
    uint32_t ident;
    uint32_t line_checksum;
    uint32_t graph_checksum;
} ProfileGraphKey;

typedef struct {
    ProfileGraphKey key;
    uint32_t counters;
    uint32_t reserved;
} ProfileEdgeCounts;
