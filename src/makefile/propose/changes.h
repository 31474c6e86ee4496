// A set of changes to files, which are not made yet: an array of FileChange.
#pragma once

#include "makefile/find/project.h"
#include "makefile/read/block.h"

typedef struct {
    char *path;   // absolute, with no symbolic link
    char *before; // the content; NULL if the file is to be created
    char *after;  // NULL if it is to be deleted
    char *like;   // the file whose owner and permissions it gets
    bool keeps_time;
} FileChange;

// An empty array of FileChange pointers. Files are changed in its order.
GPtrArray *changes_new(void);

// Copies its arguments. `like` is NULL for the file itself.
FileChange *changes_add(GPtrArray *changes, const char *path, const char *before, const char *after,
                        const char *like);

// A table from each path to its new text. Both stay the changes'.
GHashTable *changes_texts(const GPtrArray *changes);

// Adds the change that gives the file this block, or with NULL no block.
// Adds nothing if the file is so already, or is among the changes.
bool changes_set_block(GPtrArray *changes, const char *path, const MarkedBlock *block,
                       GError **error);

// Adds the changes that take the block out of the project's Makefiles. With `kept`, the top one
// and those listed keep theirs. A generator's source is left alone.
bool changes_remove_blocks(GPtrArray *changes, const Project *project, char *const *kept,
                           GError **error);
