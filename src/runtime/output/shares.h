// Turns what was recorded into each call path's self time.
//
// An owner's time is exact. It is divided in proportion to the samples taken while it was the
// owner: among itself, the short calls beneath it and the hooks. Only time that the thread slept
// outside timed calls is not divided, since no sample saw it; it stays with the owners. An
// owner too brief for any sample is divided by what its short calls took while they were timed.
#pragma once

#include "runtime/record/thread.h"

typedef struct {
    uint64_t self_ns;
    uint32_t samples;
    uint64_t sampled_ns, divided_ns; // as an owner: its samples' CPU time, and what they stand for
    uint64_t wanted_ns, spare_ns;    // without samples: what its short calls need, and can have
} Share;

typedef struct {
    Share *of_node; // by index
    uint32_t size;  // the nodes that there were; the thread may be adding more
    uint64_t overhead_ns;
} Shares;

// False when memory runs out.
bool shares_compute(Shares *shares, const Thread *thread, Moment now);
void shares_free(Shares *shares);

// Whether a sample's nodes are among those counted.
bool shares_cover(const Shares *shares, const Sample *sample);

// The wall time that a sample stands for.
uint64_t shares_sample_ns(const Shares *shares, const Sample *sample);
