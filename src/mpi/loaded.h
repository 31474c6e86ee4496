// Wrappers for a program that was linked without them, as a shared library for the MPI that it
// loads. runtime/sources/job/attach asks for them through prof-mpi-wrappers.
#pragma once

#include <glib.h>

// `paths` are loaded libraries, of which those of an MPI count. Returns the path of their wrappers,
// having built them if they were not cached; NULL without an error if there is no MPI among them.
char *mpi_loaded_wrappers(const char *const *paths, GError **error);

// Open MPI passes only its own variables to ranks on other nodes. This has it pass prof-run's too,
// as the other launchers do. Takes and returns an environment, as g_environ_setenv does.
GStrv mpi_loaded_forward(GStrv environment);

// Builds them ahead for each MPI program that the command names. The ranks then need no compiler
// on their nodes, and the run's time does not include the build.
void mpi_loaded_prepare(const char *const *command);
