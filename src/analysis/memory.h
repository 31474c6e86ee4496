// Where the heap went: allocations by the user's function, by call site and by call path.
#pragma once

#include "analysis/places.h"

typedef struct {
    uint64_t allocations;
    uint64_t bytes;
    // These two come from a sample of the blocks. Each process has its peak at its own time.
    uint64_t bytes_at_peak;
    uint64_t bytes_at_exit;
    bool is_estimated; // so do some of the first two, through sampled stacks
} HeapUse;

typedef struct {
    UserPlace place;      // without a name for what no function of the user's asked for
    const CallPath *path; // only in Memory.paths
    HeapUse use;
} HeapUser;

typedef struct {
    const Process *process;
    bool is_counted; // false if it is static or has another allocator than the C library's
    HeapUse use;
} ProcessHeap;

typedef struct {
    HeapUse total;
    // Of HeapUser, in no order. A function has what it allocated itself, also through libraries
    // and the templates of the system's headers; but an MPI call has its own.
    GArray *functions, *sites, *paths;
    GArray *processes; // of ProcessHeap, by Process.index
} Memory;

// Only what was allocated in or beneath `within`, unless that is NULL.
Memory *memory_of(Profile *profile, const Function *within);
void memory_free(Memory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, memory_free)
