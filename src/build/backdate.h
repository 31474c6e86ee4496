// Really making files old, for a build tool that the hook cannot reach. Their own times go into the
// manifest first, so that they can be given back also after a kill.
#pragma once

#include "build/manifest.h"
#include "build/stale.h"

typedef enum {
    BACKDATE_FOR_ONE_BUILD = 1,
    BACKDATE_UNTIL_REMADE, // also the stale members of an archive
} BackdateTerm;

// `paths` are those of products. Their order changes.
bool backdate_files(Manifest *manifest, GPtrArray *paths, BackdateTerm term, const Setup *setup,
                    GError **error);

// Gives a file its time back, unless it has been remade.
void backdate_restore(Manifest *manifest, const char *path);

// The same for all that were backdated for one build.
void backdate_undo(Manifest *manifest);

// Writes a copy of an archive in which the stale members are old. False if there are none.
bool backdate_archive_copy(const char *archive, const char *copy, const Setup *setup);
