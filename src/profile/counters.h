// PAPI counts of a run with PROFWRAP_EVENTS, merged as the times are.
#pragma once

#include "format/job_format.h"
#include "profile/profile.h"

// An event's count from the start of calls to their end, callees included.
struct counter_value {
    int64_t count;
    uint64_t calls; // how many calls it covers; 0 if it was not measured
};

struct counters {
    GPtrArray *names; // of the events; empty if none was counted
    // For each event, an array of struct counter_value by the index of the path or function.
    GPtrArray *by_path;
    GPtrArray *by_function;
};

struct counters *profile_read_counters(struct profile *profile);
void counters_free(struct counters *counters);
