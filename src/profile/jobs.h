// What must be settled among the processes of each MPI job, once they have all been read.
#pragma once

#include "profile/profile.h"

// Fails if two processes started MPI as the same rank of one job: they are of different jobs.
bool jobs_check_ranks(const Profile *profile, GError **error);

// Puts the ranks of each job on one clock, by changing their `start_unix_ns`. The nodes' own clocks
// may differ by any amount, so they are set by a moment that all ranks share: the end of the first
// collective of them all, or else of MPI_Init, or else their start.
void jobs_align_clocks(Profile *profile);
