// A run over time: when each path's time was spent, the resident memory, and the main loop's steps.
// Times are since the run's start, and all is limited to Profile.period.
#pragma once

#include "profile/profile.h"

// Whether the run has a time axis, which release 0.1 did not record.
bool profile_has_timeline(const Profile *profile);

// `ns` has the path's own time for each bin, and `cpu_ns` the part of that on a processor. A path
// may come more than once for a thread.
typedef void TimelineVisitor(const Thread *thread, const CallPath *path, const double *ns,
                             const double *cpu_ns, void *data);

// Divides the period into equal bins, and reads the files again.
void profile_visit_timeline(Profile *profile, unsigned bins, TimelineVisitor *visit, void *data);

// For each such bin, the resident bytes of all processes at its end; 0 where that is unknown. The
// caller frees the array.
uint64_t *profile_read_resident(Profile *profile, unsigned bins);

typedef struct {
    uint64_t number; // from 0
    uint64_t start_ns;
    uint64_t duration_ns;
} LoopStep;

// The loop whose calls take the most time, of those in functions that are called once or twice.
typedef struct {
    const Thread *thread;     // of several that run it, the first
    const Function *function; // that has the loop
    const Function *callee;   // the costliest that it calls in each step
    uint64_t steps;
    uint64_t span_ns; // from the start of the first step to the end of the last
    LoopStep first, last, slowest;
    uint64_t median_ns;
    GArray *sample; // LoopStep: all if there are at most 64, else some at even distances
} MainLoop;

typedef bool WaitsForWorkers(const Function *call);

// NULL for a part of a run, and if none lasts a quarter of its process and a tenth of the run.
MainLoop *profile_find_main_loop(Profile *profile, WaitsForWorkers *waits_for_workers);
void main_loop_free(MainLoop *loop);
