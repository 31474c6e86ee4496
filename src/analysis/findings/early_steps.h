// The runtime gives up following a loop whose first steps are very short, but keeps those steps.
#pragma once

#include "profile/profile.h"

// What the first calls from such a loop to a function were like.
typedef struct {
    const CallPath *path;
    double calls;   // in the whole loop, for each thread that runs it
    double steps;   // that were followed
    double call_ns; // the duration of the last of those calls
    double step_ns; // the median of their first quarter
    double rise_ns; // from one step to the next; 0 unless each quarter is slower than the last
} EarlySteps;

// EarlySteps, at most one for each path.
GArray *early_steps_read(Profile *profile);
