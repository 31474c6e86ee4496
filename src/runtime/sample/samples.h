// One thread's samples, summed by call path and address. Like the tree, the table only grows, so
// the writer may read it from another thread.
#pragma once

#include "runtime/record/clock.h"
#include "runtime/record/tree.h"

struct sample {
    const struct node *node;
    const struct node *owner; // whose time this is a share of; NULL if `ns` is wall time already
    const struct module *module;
    uintptr_t address;
    enum profile_sample_kind kind;
    uint32_t count, serial;
    uint64_t ns;
    struct sample *next, *next_in_bucket;
};

// The thread's state at the last sample.
struct reading {
    struct moment moment;
    uint64_t cpu_ns;
    long sleeps; // how often it gave up the processor of its own accord
};

struct samples {
    struct sample *first, **buckets;
    uint32_t size;
    uint32_t taken;  // by the CPU timer
    uint32_t serial; // of the sample being placed
    bool has_timer;
    int timer;
    struct reading last;
    uint64_t library_ticks; // in library calls since the last reading,
    long library_sleeps;    // and how many of those were long enough to have slept
    uint64_t unplaced_library_ticks;
    uint64_t hidden_wait_ns; // asleep, but not in any call that we time
    uint32_t taken_at_last_overhead;
    uint32_t next_to_review; // by light mode
};

// Adds `sample->ns` to the entry for that place, but only once for each serial number.
void samples_add(struct samples *samples, struct arena *arena, const struct sample *sample);

static inline const struct sample *samples_first(const struct samples *samples)
{
    return __atomic_load_n(&samples->first, __ATOMIC_ACQUIRE);
}
