// Imbalance that moves from rank to rank, which equal totals hide.
#pragma once

#include "profile/profile.h"

// For each part of the run: the sum over its steps of the greatest useful time in each, divided by
// the greatest sum of any one rank. That is 1 if the same rank is always the last. Only the steps
// count that end on a path that is `within`, by index. The caller frees the array.
double *steps_stretches(Profile *profile, const bool *within);
