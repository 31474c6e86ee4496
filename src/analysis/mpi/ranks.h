// The processes that are the ranks of MPI jobs.
#pragma once

#include "profile/profile.h"

// Whether the process started MPI itself, unlike a helper or a script around a rank.
bool process_is_rank(const Process *process);

// The process that is this rank in the same job as `other`, or NULL.
const Process *ranks_find(const Profile *profile, const Process *other, uint32_t rank);

// The Process * whose files are worth reading again: all ranks, or of a very large job some evenly
// spread ones and those with the least time in MPI, for which the others wait. In the profile's
// order; the caller unrefs the array.
GPtrArray *ranks_sample(const Profile *profile);
