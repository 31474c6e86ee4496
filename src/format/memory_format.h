// CHUNK_ALLOCATIONS: what a process took from the heap. Where allocations were counted, each thread
// has one; the first thread's also has those for which no thread is known.
#pragma once

#include <stdint.h>

typedef enum {
    // Too many frames of libraries lay between the user's code and malloc to follow at each call.
    ALLOCATIONS_SITE_UNKNOWN = 1,
} ProfileAllocationsFlags;

// The allocations of one call site through one stack. The site is the innermost call in the user's
// code, which may have reached malloc through `new`, strdup or Fortran's library. Its `count` and
// `bytes` are exact when summed over its stacks, among which they were divided by sampling.
typedef struct {
    uint32_t stack;  // or PROFILE_NONE
    uint32_t module; // of the site, or PROFILE_NONE
    uint64_t address;
    uint32_t flags;
    uint32_t reserved;
    uint64_t count;
    uint64_t bytes;
    // Estimated from a sample of the blocks: when the process's heap was largest, and at the end.
    uint64_t bytes_at_peak;
    uint64_t bytes_at_exit;
} ProfileAllocations;
