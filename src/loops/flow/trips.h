// How often a loop was entered, and how often its body started. The graph must be solved.
#pragma once

#include "loops/flow/nest.h"

struct trips {
    uint64_t entries;
    uint64_t iterations;
    bool uncertain;
    uint32_t body; // the block at which the body starts
};

struct trips trips_count(const Nest *nest, const struct nest_loop *loop);
