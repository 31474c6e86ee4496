// The annotated lines, grouped by function.
#pragma once

#include "loops/annotation.h"

// A function, with those that are written inside it: lambdas and OpenMP bodies.
typedef struct {
    Routine *routine;
    unsigned last_line;
    GArray *lines; // unsigned, rising: those that something is known about
    uint64_t self_ns;
    uint64_t statements; // how many were executed
} Listing;

// Returns an array of Listing for the functions that have time or counts, the hottest
// first. The caller unrefs it.
GArray *annotation_listings(const Annotation *annotation);

// The loop depth of each line, from the routine's first to `last`, which are lines of `text`. A
// loop's head and its closing brace or END DO are outside it. The caller frees the array.
unsigned *listing_depths(const Listing *listing, const GPtrArray *text, unsigned last);
