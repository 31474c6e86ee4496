// Compiled wrappers, kept in the user's cache folder for each set of MPI libraries.
#pragma once

#include <glib.h>

#define CACHE_OBJECT "profwrap-mpi.o"
#define CACHE_LINK_OPTIONS "link-options"

// A new, private folder for temporary files, and its removal with all that is in it.
typedef char ScratchDir;
ScratchDir *scratch_dir_new(GError **error);
void scratch_dir_remove(ScratchDir *dir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScratchDir, scratch_dir_remove)

// Returns the folder that holds the two files above, having built them if they were not there.
char *cache_wrappers(const GPtrArray *libraries, const char *const *link_command,
                     const char *scratch, GError **error);
