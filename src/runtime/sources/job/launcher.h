// Which job a process belongs to. The launcher's environment tells, so ranks need not talk to each
// other, and one that never gets through MPI_Init still joins its job's run.
#pragma once

#include <stdint.h>

// At the start of the process.
void launcher_join(void);

// Joins with the rank and size that MPI itself gives. See profwrap_mpi_started for `share`.
void launcher_join_after_init(int rank, int ranks, void (*share)(uint64_t *number));
