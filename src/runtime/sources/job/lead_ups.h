// What a thread did before each MPI call that can wait; see ProfileLeadUp. Samples collect in the
// current lead-up, and the call that ends it is charged with them.
//
// In "compute, send, receive" it is the receive that waits for another rank's computing. So the
// calls that follow in quick succession are charged with the same lead-up.
#pragma once

#include "runtime/sources/job/places.h"

enum { LEAD_UP_STACKS = 128, LEAD_UP_BUCKETS = 512 };

typedef struct {
    uint64_t number; // of the current lead-up, from 1 if it has samples
    bool has_ended;  // a call has been charged with it
    bool is_in_use;  // a sample must keep out
    uint64_t last_call_end;
    unsigned stack_count, charge_count;
    struct SampledStack {
        uint32_t stack;
        uint64_t ns;
    } stacks[LEAD_UP_STACKS];
    struct Charge *charges[LEAD_UP_BUCKETS];
} LeadUps;

// For time outside MPI. Safe in a signal handler on the same thread.
void lead_ups_add_sample(LeadUps *lead_ups, uint32_t stack, uint64_t ns);

// Whether the next call will be the first to be charged with some samples.
static inline bool lead_ups_are_fresh(const LeadUps *lead_ups)
{
    return lead_ups->stack_count && !lead_ups->has_ended;
}

// At the end of a call that could wait. `ticks` is 0 if it was too short to be timed.
void lead_ups_add_call(LeadUps *lead_ups, Arena *arena, MpiPlace *place, uint64_t ticks);

void lead_ups_write(Output *output, const LeadUps *lead_ups, const MpiPlaces *places);
