// A C compiler that finds the mpi.h of a given MPI library. The link's own compiler may not: it can
// be mpifort, or gcc with a bare -lmpi on a machine that has several MPIs.
#pragma once

#include <glib.h>

// Returns the start of a command, which the caller unrefs. That is an mpicc that links `library`
// if there is one, else the link's compiler with the likely folders of headers.
GPtrArray *c_compiler_for(const char *library, const char *const *link_command,
                          const char *scratch);
