// How a figure grows with a size x, as constant + factor * x^power * log2(x)^logs: Extra-P's
// "performance model normal form" with one term, and with falling powers too.
#pragma once

#include <stdbool.h>

enum { GROWTH_FEWEST_SIZES = 5 };

typedef struct {
    double constant;
    double factor; // 0 for a figure that does not grow
    double power;
    int logs;
    // The mean relative error in predicting each point from the others.
    double error_percent;
    double r_squared;
} Growth;

// The simplest shape that explains the values within their standard errors, which may be 0. Sizes
// are positive.
Growth growth_fit(const double *sizes, const double *values, const double *errors, unsigned count);

// Never negative.
double growth_at(const Growth *growth, double size);

// Its leading term, such as "n^2 log n", "1/p" or "constant". The caller frees it.
char *growth_text(const Growth *growth, const char *parameter);
