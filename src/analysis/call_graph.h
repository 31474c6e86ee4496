// Who calls whom, summed over the call paths.
#pragma once

#include "analysis/work.h"

typedef struct {
    const Function *caller;
    const Function *callee;
    Cost cost;           // the callee's, in these calls
    Cost work;           // the same without what is set apart
    bool only_recursive; // all are calls back into a caller, which has their time
} CallEdge;

// The CallEdge * that start or end at `function`, or all if that is NULL. The caller unrefs the
// array.
GPtrArray *call_graph_edges(const Work *work, const Function *function);

// By function index: the work within its own code, with what is inlined there and the libraries
// that it calls. The caller frees the array.
uint64_t *call_graph_own_ns(const Work *work);
