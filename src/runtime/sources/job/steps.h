// The time that a rank spends outside MPI in each step; see ProfileStep. Ranks with equal totals
// may still differ in every step. Only the thread that started MPI counts steps.
#pragma once

#include "runtime/sources/job/mpi_thread.h"

extern bool steps_have_started __attribute__((visibility("hidden")));

// The first step begins, at the end of the call that started MPI.
void steps_start(const MpiThread *self);

// A call that joins all ranks has just ended on that node.
void steps_end_one(const MpiThread *self, const Node *node);

void steps_write(Output *output, const MpiThread *self);
