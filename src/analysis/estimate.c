#include "analysis/estimate.h"

#include <math.h>

enum { FEWEST_TO_WINSORIZE = 4 };

Estimate estimate_of(const double *values, unsigned count)
{
    Estimate estimate = {.count = count, .is_constant = true};
    double greatest = -INFINITY, second = -INFINITY;
    for (unsigned i = 0; i < count; i++) {
        second = fmax(second, fmin(greatest, values[i]));
        greatest = fmax(greatest, values[i]);
        estimate.is_constant &= values[i] == values[0];
    }
    if (estimate.is_constant) {
        estimate.value = count ? values[0] : 0;
        return estimate;
    }
    double cap = count >= FEWEST_TO_WINSORIZE ? second : greatest;
    for (unsigned i = 0; i < count; i++)
        estimate.value += fmin(values[i], cap) / count;
    for (unsigned i = 0; i < count; i++)
        estimate.variance += pow(fmin(values[i], cap) - estimate.value, 2) / (count - 1) / count;
    return estimate;
}

double estimate_margin(const Estimate *one, const Estimate *other)
{
    double freedom = (double)one->count + other->count - 2;
    if (freedom < 1)
        return 0;
    // A single measurement is taken to vary as those of the other side do.
    double variance = one->variance * (other->count == 1 ? 1 + one->count : 1) +
                      other->variance * (one->count == 1 ? 1 + other->count : 1);
    // This is within 8% of the 99th percentile of t from two degrees of freedom on.
    return (2.33 + 4 / freedom + 10 / (freedom * freedom)) * sqrt(variance);
}
