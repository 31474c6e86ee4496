// What changed from one run to another. Functions are matched by name, so that the program may have
// been rebuilt in between.
#pragma once

#include "analysis/work.h"

typedef enum { OLD, NEW, SIDES } Side;

// The functions of one name in one of the runs.
typedef struct {
    const Function *function; // the first of them; NULL if the run has none
    Cost cost;
    Cost work;
    uint64_t busy_ns; // the busy part of their total time
} Namesakes;

typedef struct {
    const char *name;
    Namesakes sides[SIDES];
} FunctionPair;

typedef struct {
    const Work *sides[SIDES];
    GPtrArray *pairs; // FunctionPair *
} Comparison;

// Adds to the new run's notices those of the old one, and what makes the two hard to compare.
Comparison *comparison_new(const Work *old, const Work *new);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

typedef enum {
    CHANGE_NEW,
    CHANGE_GONE,
    CHANGE_SAME,
    CHANGE_UNCLEAR, // two runs of one program may differ as much
    CHANGE_SLOWER,
    CHANGE_FASTER,
} Change;

// Of its self time.
Change pair_change(const FunctionPair *pair);

// Whether both counts are known exactly. A function that is missing from a run has 0 calls there.
bool pair_has_counts(const FunctionPair *pair);

typedef enum { REGRESSION_INCOMPLETE, REGRESSION_WALL, REGRESSION_FUNCTION } RegressionKind;

typedef struct {
    RegressionKind kind;
    const FunctionPair *pair; // for a function
    uint64_t ns[SIDES];
} Regression;

// What became more than `percent` slower, beyond the noise, causes before their callers. The caller
// unrefs the array of Regression.
GArray *comparison_regressions(const Comparison *comparison, double percent);
