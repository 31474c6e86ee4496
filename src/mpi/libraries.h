// Which MPI libraries a link command gets, and what they define.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Whether a compiler is one of Cray's, which add MPI under ordinary names.
bool libraries_come_with_compiler(const char *compiler);

// The compiler of a link command with just the words that choose its MPI libraries.
GPtrArray *libraries_probe(const char *const *command);

// Whether the probe names an MPI library.
bool libraries_are_named(const GPtrArray *probe);

// Asks the linker for the paths of the MPI libraries, in the order of the link. `scratch` is a
// folder for its output. The caller unrefs the array, which is empty if there are none.
GPtrArray *libraries_find(const GPtrArray *probe, const char *scratch);

// Whether a file is one of an MPI's own libraries, for C or Fortran.
bool libraries_is_mpi(const char *path);

bool libraries_is_archive(const char *path);

// Whether a library has the ABI that MPI 5 defines, which the standard tells by its name.
bool libraries_has_standard_abi(const char *path);

// Maps each MPI function that the libraries define, in C or Fortran, to the first path that does.
GHashTable *libraries_exports(const GPtrArray *paths);
