// When each of a thread's shares was spent.
//
// The slices hold only the larger stacks, and a fair sample of the rest. So they tell how a call
// path's time is spread, and never how much it is: the periods of a run add up to the exact whole.
// A path that is in no slice is spread like all that lies beneath its nearest caller that is. Time
// that the slices lack, such as that of a call that has not ended, lies where they have gaps.
#pragma once

#include "format/timeline_format.h"
#include "profile/placement.h"

// Since the process's start.
typedef struct {
    int64_t from_ns, to_ns;
} Interval;

Interval period_in_process(const Profile *profile, const ProfileProcess *process);

typedef struct Timing Timing;

// The thread's shares must not have been narrowed yet. Without an axis, time is spread evenly.
Timing *timing_new(const MappedFile *mapped, const FileThread *thread, const Placement *placement,
                   const Shares *shares);
void timing_free(Timing *timing);

// Shares for which this is the same are spread alike.
const void *timing_class(const Timing *timing, const Share *share);

// Divides an interval into equal bins, and gives the fraction of the share that lies in each.
void timing_spread(const Timing *timing, const Share *share, Interval interval, double *bins,
                   unsigned count);

// For each such bin, the time for which samples saw the thread on a processor.
void timing_running(const Timing *timing, Interval interval, double *ns, unsigned count);

// Leaves of each share what lies in the interval.
void timing_narrow(const Timing *timing, Shares *shares, Interval interval);

// The fraction of the thread's life that lies in the interval.
double timing_fraction_of_life(const Timing *timing, Interval interval);
