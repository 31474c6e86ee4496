// Really making files old, for a build tool that the hook cannot reach.
#pragma once

#include "build/inventory.h"

// Backdates the stale files in and below the build's folder. Their times go into a journal first.
bool backdate_tree(Inventory *inventory, GError **error);

// Gives back its time to each file in this folder's journal that has not been remade, also after
// the process that wrote the journal was killed.
void backdate_undo(const char *root);

// Backdates one stale file, and the stale members of an archive, with no journal.
bool backdate_product(const char *path, const Product *product, const Setup *setup, GError **error);

// Writes a copy of an archive in which the stale members are old. False if there are none.
bool backdate_archive_copy(const char *archive, const char *copy, const Setup *setup);
