// What is said of a run as a whole. Each function returns whole sentences.
#pragma once

#include "analysis/findings/inquiry.h"

// NULL if the run is long enough to judge.
const char *verdict_too_short(Inquiry *inquiry);

// NULL unless other programs took its processors. Its own threads, which a finding may blame, do
// not count.
const char *verdict_crowded(Inquiry *inquiry);

// NULL unless the profiler took much of its time.
const char *verdict_slowed(Inquiry *inquiry);

// For a run without findings: where its time goes; "" if that is not known.
const char *verdict_hottest(Inquiry *inquiry);
