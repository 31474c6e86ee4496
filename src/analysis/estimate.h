// What a few repeated measurements say about one figure.
#pragma once

#include <stdbool.h>

typedef struct {
    double value;
    double variance; // of `value`; 0 for a single measurement
    unsigned count;
    bool is_constant; // all were equal
} Estimate;

// A disturbance only ever adds time, so among four or more the greatest counts as the second
// greatest (a winsorized mean).
Estimate estimate_of(const double *values, unsigned count);

// The difference between two estimates that chance exceeds about once in a hundred times, in one
// direction (Student's t). It is 0 if neither was repeated.
double estimate_margin(const Estimate *one, const Estimate *other);
