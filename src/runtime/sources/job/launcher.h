// Which job a process belongs to. The launcher's environment tells, so ranks never talk to each
// other: a rank that is not instrumented would not answer.
#pragma once

#include <stdbool.h>

// At the start of the process, so that one that never gets through MPI_Init is in its job's run
// too. Returns whether the launcher names a job, a rank and a size.
bool launcher_join(void);

// Once MPI has started, with the rank and size that it gives. Returns false if the job has several
// ranks but nothing names it; this rank is then a run of its own.
bool launcher_join_as_rank(int rank, int ranks);
