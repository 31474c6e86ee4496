// Saves changes to Makefiles, with backups.
#pragma once

#include "makefile/find/project.h"
#include "makefile/propose/changes.h"

// Saves all or none, and says what it did. A file that gets a block, or loses one that the user
// has edited, is first copied to NAME.profwrap.bak, or NAME.profwrap.bak.2 and so on. A backup is
// never overwritten, and is deleted only when its Makefile is equal to it again.
bool save_changes(const Project *project, const GPtrArray *changes, GError **error);
