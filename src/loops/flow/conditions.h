// How often an IF was true. The graph must be solved.
#pragma once

#include "loops/flow/nest.h"

typedef struct {
    uint64_t when_true;
    uint64_t when_false; // only from GCC's graphs
} Outcomes;

// For the IF of a file whose condition starts in block `start`. Returns false if the compiler left
// no test, or if the graph does not tell where the condition ends.
bool condition_count(const Nest *nest, uint32_t start, const char *file, const Statement *statement,
                     Outcomes *outcomes);
