// For an adapted Makefile, whose make runs without the hook: the files that were built another way
// are backdated. One that was not remade gets its time back once it is wanted again.
#pragma once

#include "build/setup.h"

// These work on the current folder. `setup` is NULL if plain files are wanted.

// After an edit. Takes the files with our marks, those that an earlier build made, and `targets`,
// which are absolute paths. With `guess`, also takes the objects that have a source near them.
bool outdate_for_edit(const Setup *setup, const GPtrArray *targets, bool guess, GError **error);

// While make reads a block. Does the same if the last build was of another kind, or if a make
// without profwrap has replaced a file since.
bool outdate_for_make(const Setup *setup, GError **error);
