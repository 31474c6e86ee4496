// The regression gate: what grew by more than a limit, beyond noise and a busy machine.
#pragma once

#include "analysis/comparison.h"

// Percentages. A negative one is no limit.
typedef struct {
    double time;
    double counts; // of calls and of allocations
} GateLimits;

typedef enum {
    REGRESSION_INCOMPLETE,
    REGRESSION_FAILED, // the command that prof-run ran, unless the old one ended alike
    REGRESSION_WALL,   // without the time spent waiting for a processor
    REGRESSION_BUSY,   // a function's total processor time
    REGRESSION_CALLS,
    REGRESSION_ALLOCATIONS,
} RegressionKind;

typedef struct {
    RegressionKind kind;
    // For the wall time, the function whose own time and waits grew the most; may be NULL.
    const FunctionPair *pair;
    double values[SIDES];
} Regression;

// Causes come before their callers. The caller unrefs the array of Regression.
GArray *gate_regressions(const Comparison *comparison, GateLimits limits);
