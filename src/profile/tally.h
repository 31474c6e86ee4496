// Adds the threads' costs up.
#pragma once

#include "profile/profile.h"

// Adds a thread to the run, and fills in its summary.
void tally_thread(Profile *profile, Thread *thread, const ThreadCosts *costs,
                  const TimeSplit *time);

void tally_end_run(Profile *profile);
