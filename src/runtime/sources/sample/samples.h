// One thread's samples, summed by call path and address. Like the tree, the table only grows, so
// the writer may read it from another thread.
#pragma once

#include "runtime/base/clock.h"
#include "runtime/record/tree.h"

typedef struct Module Module;

typedef struct Sample {
    const Node *node;
    const Node *owner; // whose time this is a share of; NULL if `ns` is wall time already
    const Module *module;
    uintptr_t address;
    ProfileSampleKind kind;
    uint32_t count, serial;
    uint64_t ns;
    struct Sample *next, *next_in_bucket;
} Sample;

// The thread's state at the last sample.
typedef struct {
    Moment moment;
    uint64_t cpu_ns;
    long sleeps; // how often it gave up the processor of its own accord
} Reading;

typedef struct {
    Sample *first, **buckets;
    uint32_t size;
    uint32_t taken;  // by the CPU timer
    uint32_t serial; // of the sample being placed
    bool has_timer;
    int timer;
    Reading last;
    uint64_t library_ticks; // in library calls since the last reading,
    long library_sleeps;    // and how many of those were long enough to have slept
    uint64_t unplaced_library_ticks;
    uint64_t hidden_wait_ns; // asleep, but not in any call that we time
    uint32_t taken_at_last_overhead;
    uint32_t next_to_review; // by light mode
} Samples;

// Adds `sample->ns` to the entry for that place, but only once for each serial number.
void samples_add(Samples *samples, Arena *arena, const Sample *sample);

static inline const Sample *samples_first(const Samples *samples)
{
    return __atomic_load_n(&samples->first, __ATOMIC_ACQUIRE);
}
