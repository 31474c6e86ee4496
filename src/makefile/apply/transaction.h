// Changes several files, all or none.
//
// Each new content is first written beside its file, and listed in a journal. Renaming the journal
// commits; then each file is renamed into place. So a file is always wholly old or wholly new, and
// after a kill transaction_begin() can finish what was committed and drop what was not.
#pragma once

#include "makefile/propose/changes.h"

// Waits until no other prof-adapt works in `folder`, keeps others out until the process exits, and
// recovers from one that was killed.
bool transaction_begin(const char *folder, GError **error);

// Fails, with nothing changed, if a file is not writable or no longer has its content `before`.
bool transaction_commit(const char *folder, const GPtrArray *changes, GError **error);
