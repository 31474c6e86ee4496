// Changes to Makefiles: making them, and saving them with backups.
// A set of changes is an array of Change (transaction.h).
#pragma once

#include "makefile/project.h"
#include "makefile/transaction.h"

// The content of a file's block, or NULL if it has none or cannot be read.
char *edit_read_block(const char *path);

// Adds the change that gives the file a block with this content, or with NULL no block.
// Adds nothing if the file is so already, or is among the changes.
bool edit_set_block(GPtrArray *changes, const char *path, const char *content, GError **error);

// Adds the changes that take the block out of the project's Makefiles. With `kept`, the top one
// and those listed keep theirs.
bool edit_remove_blocks(GPtrArray *changes, const Project *project, char *const *kept,
                        GError **error);

// Saves all or none, and says what it did. A file that gets a block, or loses one that the user
// has edited, is first copied to NAME.profwrap.bak, or NAME.profwrap.bak.2 and so on. A backup is
// never overwritten, and is deleted only when its Makefile is equal to it again.
bool edit_save(const Project *project, const GPtrArray *changes, GError **error);
