// PAPI counts of a run with PROFWRAP_EVENTS, merged as the times are.
#pragma once

#include "profile/profile.h"

// An event's count within a path or function itself, and in callees too short to be timed.
struct counter_value {
    uint64_t count;
    bool measured;
    bool has_gaps; // some of its calls are not covered, so the count is a lower bound
};

struct counter {
    char *event;
    struct counter_value *by_path;     // by the path's index
    struct counter_value *by_function; // by the function's
};

enum { COUNTERS_LIMIT = 64 };

// Returns a struct counter * for each event; the caller unrefs the array.
GPtrArray *profile_read_counters(struct profile *profile);
