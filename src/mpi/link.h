// What a link that uses MPI needs so that the built-in profiler sees its MPI calls.
//
// The wrappers are generated from templates/ and that MPI's own mpi.h, compiled with that MPI and
// cached. They are linked into the output, which does not need the cache to run.
//
// `command` is a link command from the compiler on (no ccache before it), with @files expanded.
// Only the compiler and the words that name or find libraries and headers matter.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Whether it names an MPI library, or a Cray compiler. share/compilers.yaml knows mpicc and its
// kin. Runs and reads nothing.
bool mpi_link_uses_mpi(const char *const *command);

// Words to add to the command; each array is NULL-ended and may be empty. Both also work before
// the command's own words, as in LDFLAGS, but then win over another MPI tool in the same link.
typedef struct {
    char **leading;  // go before the command's own libraries
    char **trailing; // go after them
} MpiLink;

// Asks the linker which MPI the command gets, and builds its wrappers unless they are cached. Many
// processes may do this at once. The result is empty if the link turns out to have no MPI.
MpiLink *mpi_link_new(const char *const *command, GError **error);
void mpi_link_free(MpiLink *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpiLink, mpi_link_free)
