// What a sampled time can be trusted with. Variances are in ns squared, as in Cost.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// About the time between two samples, and so what a time of 0 may hide.
enum { SAMPLING_PERIOD_NS = 1000 * 1000 };

// Whether a time is too uncertain to be read as it stands: no better than one from ten samples.
static inline bool sampling_is_rough(uint64_t ns, double variance)
{
    enum { FEW_SAMPLES = 10 };
    return variance * FEW_SAMPLES > (double)ns * (double)ns;
}

// How far apart sampling alone may put two times whose variances have this sum.
static inline double sampling_scatter_ns(double variance)
{
    enum { DEVIATIONS = 3 };
    return DEVIATIONS * sqrt(variance);
}
