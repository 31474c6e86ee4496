// From the RUNs on a command line to the folders to read.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GPtrArray *paths; // for profile_load
    GPtrArray *names; // what to call each
    bool has_pack;
} Selection;

// The run that `name` means, as for runs_find; or all the runs of a packed file.
Selection *selection_of_one(const char *name, const char *compared_dir, GError **error);

// Every run that any of `names` means, each once. An output folder, a program, or no name at all
// stands for all of its runs, but for those made during a build only if there are no others.
Selection *selection_of_all(const char *const *names, GError **error);

void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)
