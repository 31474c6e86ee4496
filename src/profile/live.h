// Runs that have not ended, and processes that never wrote.
#pragma once

#include "profile/origin.h"

// LIFE_RUNNING if any of a run's processes is; else LIFE_UNKNOWN if any may be.
Life live_run_life(const char *run_dir);

// Asks a run's processes on this machine for snapshots, and waits up to a second for them.
void live_refresh(const char *run_dir);

// The pids, as uint32_t, of the processes that began in a run and have no profile there.
GArray *live_unwritten(const char *run_dir);
