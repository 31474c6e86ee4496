// What a run did over time, in equal bins.
#pragma once

#include "analysis/work.h"
#include "profile/timeline.h"

// Each bin is a hundredth of the period. A larger job has no curves for its ranks.
enum { TIMELINE_BINS = 100, TIMELINE_RANKS = 64 };

// In each bin, the time of each activity. The last is the time that is set apart.
enum { ACTIVITY_APART = ACTIVITIES };
typedef double ActivityCurves[ACTIVITIES + 1][TIMELINE_BINS];

typedef struct {
    double self_ns[TIMELINE_BINS];
    double work_ns[TIMELINE_BINS]; // without what is set apart
} FunctionCurves;

typedef struct {
    const Work *work;
    ActivityCurves activities;
    ActivityCurves *by_rank; // `ranks` of them
    unsigned ranks;
    FunctionCurves **by_function; // by its index; NULL if it has no time of its own
    uint64_t *resident_bytes;     // in each bin; 0 if unknown
    MainLoop *main_loop;          // may be NULL
} Timeline;

// Reads the run's files again. The run must have a timeline.
Timeline *timeline_new(const Work *work);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

// Since the run's start. Bin TIMELINE_BINS starts at the period's end.
uint64_t timeline_bin_start_ns(const Timeline *timeline, unsigned bin);

// Timeline.main_loop without the rest. The caller frees it.
MainLoop *timeline_find_main_loop(Profile *profile);
