// What to type once the program is built.
#pragma once

#include "profiler/profiler.h"

// A shell command, environment included, that runs `program` so that it records. With `mpi` it
// starts the program through mpirun.
char *profiler_run_command(const profiler *definition, char *const *install, const char *program,
                           bool mpi);

// A shell command that reads what that run recorded.
char *profiler_read_command(const profiler *definition, char *const *install, const char *program);
