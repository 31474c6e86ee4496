// Make cannot see that flags have changed, so the files that were built another way are backdated.
//
// A record in the cache has, for each folder, the way it was last built and the files that its
// build is known to make. A backdated file that was not rebuilt gets its time back once it is
// wanted again.
#pragma once

#include "build/setup.h"

// These work on the current folder. `setup` is NULL if plain files are wanted.

// After an edit. Takes the files with our marks, and `targets`, which are absolute paths. With
// `guess`, also takes the objects that have a source near them.
bool outdate_for_edit(const Setup *setup, const GPtrArray *targets, bool guess, GError **error);

// While make reads a block. Does the same if the last build may have been another kind.
bool outdate_for_make(const Setup *setup, GError **error);
