// Compiled wrappers, kept in the user's cache folder for each set of MPI libraries.
#pragma once

#include <glib.h>

#define CACHE_OBJECT "profwrap-mpi.o"
#define CACHE_LINK_OPTIONS "link-options"

// Returns the folder that holds the two files above, having built them if they were not there.
char *cache_wrappers(const GPtrArray *libraries, const char *const *link_command,
                     const char *scratch, GError **error);
