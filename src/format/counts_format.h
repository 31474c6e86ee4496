// CHUNK_EDGE_COUNTS: how often a process built with --counts took the edges of its control-flow
// graphs. The graphs are in the modules' symbol files; src/loops/graph/unit.h describes them.
//
// The chunk is a series of ProfileEdgeCounts, each followed by its counters, as uint64_t.
// Functions that never ran are left out, and the same key may occur more than once.
#pragma once

#include <stdint.h>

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

// A locked add costs many times a plain one, and threads would contend for its cache line. So on
// x86-64 each thread counts in a copy of its own, in one of the runtime's banks (counts/banks.h).
// The copy of a function's counters is at the sum of `offset` and of the thread-local word that
// lies `slot` bytes from the thread pointer. If that sum does not carry, the thread has no copy:
// it adds to the shared counter under a lock, and calls COUNTERS_CLAIM.
typedef struct {
    intptr_t slot;
    uintptr_t offset;
} BankPlace;

// Changes no register but the flags. Objects have a weak version that does nothing.
#define COUNTERS_CLAIM "profwrap_claim_counters"

// Objects have one of these for each function in COUNTERS_SECTION, followed by its shared counters.
typedef struct {
    ProfileEdgeCounts header;
    BankPlace place; // zero until the runtime sets it
} CounterRecord;

#define COUNTERS_SECTION "profwrap_edges"
