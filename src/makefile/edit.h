// Changes to Makefiles: making them, showing them, and saving them with backups.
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

// Prints a unified diff that `patch` accepts with -p0 or -p1. Its paths are from `folder` if that
// holds all the files; otherwise a message says where they are from.
bool edit_print_diff(const GPtrArray *changes, const char *folder, bool colour, GError **error);

// Lets the user change each new text in $VISUAL or $EDITOR. No Makefile is touched.
bool edit_by_hand(GPtrArray *changes, GError **error);

// Saves all or none, and says what it did. A file that gets a block, or loses one that the user
// has edited, is first copied to NAME.profwrap.bak, or NAME.profwrap.bak.2 and so on. A backup is
// never overwritten, and is deleted only when its Makefile is equal to it again.
bool edit_save(const Project *project, const GPtrArray *changes, GError **error);
