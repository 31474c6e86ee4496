// A profiler that was built for one MPI links with another, and then aborts the run. This finds
// that out from any command of the build, before it runs.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Fails if the profiler's shared `library` needs one MPI, and `command` (as in mpi/link.h, but it
// may be a compile) would get another. Passes if either is unknown.
bool mpi_check_agreement(const char *library, const char *const *command, GError **error);
