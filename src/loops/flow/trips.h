// How often a loop was entered, and how often its body started. The graph must be solved.
#pragma once

#include "loops/flow/nest.h"

typedef struct {
    uint64_t entries;
    uint64_t iterations;
    bool uncertain;
    uint32_t body; // the block at which the body starts
} Trips;

Trips trips_count(const Nest *nest, const NestLoop *loop);
