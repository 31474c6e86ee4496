// PAPI counts of a run with PROFWRAP_EVENTS, merged as the times are.
#pragma once

#include "profile/profile.h"

// An event's count within a path or function itself, and in callees too short to be timed.
typedef struct {
    uint64_t count;
    bool measured;
    bool has_gaps; // some of its calls are not covered, so the count is a lower bound
} CounterValue;

typedef struct {
    char *event;
    CounterValue *by_path;     // by the path's index
    CounterValue *by_function; // by the function's
} Counter;

enum { COUNTERS_LIMIT = 64 };

// Returns a Counter * for each event; the caller unrefs the array.
GPtrArray *profile_read_counters(Profile *profile);
