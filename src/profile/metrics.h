// What was measured beside calls and time: bytes, PAPI events, the kernel's totals, and whatever
// else the files declare. Nothing here depends on a metric's name.
#pragma once

#include "profile/profile.h"

typedef enum {
    OF_PATH,     // its own, without its callees'
    OF_FUNCTION, // likewise
    OF_THREAD,
    OF_PROCESS,
    OF_RUN,
    METRIC_SUBJECTS,
} MetricSubject;

typedef struct {
    uint64_t value;
    bool measured;
    bool has_gaps; // some of its calls are not covered, so the value is a lower bound
} MetricValue;

// An element of Profile.metrics.
typedef struct {
    const char *name;
    const char *unit; // "ns", "bytes", or "" for a count
    bool is_maximum;  // values combine by their maximum, not by their sum
    bool of_paths;    // call paths have values of it, not only threads or processes
    // Like PAPI's events, it is read along with the clock, and divided among paths as time is.
    bool follows_clock;
    GArray *values[METRIC_SUBJECTS]; // private
} Metric;

enum { METRICS_LIMIT = 128 };

// The metric with this name (see METRIC_BYTES_OUT and others in format/), or NULL.
const Metric *profile_metric(const Profile *profile, const char *name);

// The value for the path, function, thread or process with this index, or with 0 for the run.
// A NULL metric gives an unmeasured 0.
MetricValue metric_value(const Metric *metric, MetricSubject subject, uint32_t index);
