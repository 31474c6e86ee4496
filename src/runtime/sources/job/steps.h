// The time that a rank spends outside MPI in each step; see ProfileStep. Ranks with equal totals
// may still differ in every step. Only the thread that started MPI counts steps.
// `mpi_ticks` is where the calling thread sums its time in MPI, and so also tells the threads
// apart.
#pragma once

#include "runtime/base/output.h"
#include "runtime/record/tree.h"

extern bool steps_have_started __attribute__((visibility("hidden")));

// The first step begins, at the end of the call that started MPI.
void steps_start(const uint64_t *mpi_ticks);

// A call that joins all ranks has just ended on that node.
void steps_end_one(const uint64_t *mpi_ticks, const Node *node);

void steps_write(Output *output, const uint64_t *mpi_ticks);
