// What profile format 1, which release 0.1 wrote, has in place of format 2's nodes, stacks and
// values. Its other chunks are those of profile_format.h, but they state no record size, and a
// thread has no name. Its times are already divided.
#pragma once

#include <stdint.h>

enum { FORMAT_1_VERSION = 1 };

#define FORMAT_1_NODES 6   // Format1Node[]; a parent precedes its children, and node 0 is the root
#define FORMAT_1_SAMPLES 7 // Format1Sample[]
// The NUL-ended names of the PAPI events that the process counted. It precedes all counts.
#define FORMAT_1_EVENT_NAMES 18
// Of a thread. For each node it has a uint64_t per event: the count while that node was the
// innermost timed call, or FORMAT_1_NOT_MEASURED.
#define FORMAT_1_EVENT_COUNTS 19
#define FORMAT_1_NOT_MEASURED UINT64_MAX

enum {
    // A call back into an ancestor. It holds only `calls`; time and callees go to that ancestor.
    NODE_RECURSIVE = 1,
    // Light mode switched the function's hooks off, so `calls` is a lower bound.
    NODE_CALLS_AT_LEAST = 2,
    // Some calls were not timed with the clock, so self_ns rests on samples.
    NODE_SAMPLED = 8,
};

// One call path. Its total time is the sum of self_ns over its subtree. Siblings may name the same
// function (clones, a library loaded twice); a reader merges them.
typedef struct {
    uint32_t parent;
    uint16_t kind;
    uint16_t flags;
    uint32_t owner;   // a function's module, or the number of another kind's CHUNK_NAME
    uint32_t samples; // CPU samples that fell on this path itself
    uint64_t address;
    uint64_t calls;
    uint64_t self_ns;
    uint64_t bytes_out; // sent or written
    uint64_t bytes_in;  // received or read
} Format1Node;

typedef enum {
    // Part of the node's self time. `address` is the instruction that ran or, for time in a library
    // that is not instrumented, lies within the call instruction that led there.
    SAMPLE_SELF,
    // Time in the node's children. `address` lies within the call instruction.
    SAMPLE_CALL,
} ProfileSampleKind;

// Where in a function the time went. The same node and address may occur more than once.
typedef struct {
    uint32_t node;
    uint32_t kind;
    uint32_t module; // PROFILE_NONE when the place is unknown
    uint32_t count;
    uint64_t address;
    uint64_t ns;
} Format1Sample;
