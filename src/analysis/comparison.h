// What changed from one run to another. Functions are matched by name, so that the program may have
// been rebuilt in between. All figures are those of one repeat.
#pragma once

#include "analysis/repeats.h"

typedef enum { OLD, NEW, SIDES } Side;

typedef struct {
    const char *name;
    const Namesakes *sides[SIDES]; // NULL where the run has no such function
} FunctionPair;

typedef struct {
    Repeats *sides[SIDES];
    GArray *pairs; // FunctionPair
} Comparison;

// Adds to the new run's notices those of the old one, and what makes the two hard to compare.
Comparison *comparison_new(Analysis *old, Analysis *new);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

// Why the runs do not measure the same thing, as a clause to be freed; NULL if they may.
char *comparison_mismatch(const Comparison *comparison);

// By what share of itself the processor time of one side may exceed the other's only because its
// machine was busier: programs that take turns on a core empty each other's caches.
double comparison_contention(const Comparison *comparison, Side side);

// By what share the new run's processor was slower than the old one's; negative if it was faster,
// and 0 unless both runs were repeated.
double comparison_slowing(const Comparison *comparison);

// A figure on both sides, and by how much chance alone may set them apart.
typedef struct {
    Estimate sides[SIDES];
    double growth;
    double margin;
} Difference;

Difference difference_of(Estimate old, Estimate new);
Difference pair_difference(const Comparison *comparison, const FunctionPair *pair, Figure figure);

typedef enum {
    CHANGE_NEW,
    CHANGE_GONE,
    CHANGE_SAME,
    CHANGE_UNCLEAR, // two runs of one program may differ as much
    CHANGE_SLOWER,
    CHANGE_FASTER,
} Change;

// Of its self time.
Change pair_change(const Comparison *comparison, const FunctionPair *pair);

// Whether both counts are known exactly. A function that is missing from a run has 0 calls there.
bool pair_has_counts(const FunctionPair *pair);
