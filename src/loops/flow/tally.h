// How often each line of one function ran, and each IF was true. The graph must be solved.
#pragma once

#include "loops/flow/nest.h"

typedef struct {
    Place place;
    uint64_t count; // of the first statement on the line
    bool uncertain;
    bool has_true; // there is an IF, and the graph tells when it was true
    uint64_t true_count;
} LineTally;

// Returns an array of LineTally, each line once.
GArray *tally_lines(const Nest *nest);
