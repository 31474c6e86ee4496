// Private files of profwrap's own, and paths.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The file that stands for `key` in one folder of the user's cache, which is made if need be.
// NULL if there can be no cache.
char *files_cache_entry(const char *folder, const char *key);

// Adds to a key what changes when the file is replaced or edited.
void files_add_identity(GString *key, const char *path);

// Replaces a file atomically, for the user's eyes only. For a new file it does not wait for the
// disk.
bool files_write_private(const char *path, const void *bytes, size_t size, GError **error);

// Removes a folder and all in it, as far as it can. Follows no symbolic link.
void files_remove_tree(const char *dir);

// The absolute path of a new, private temporary folder, which goes with all in it when freed.
typedef char ScratchDir;
ScratchDir *scratch_dir_new(GError **error);
void scratch_dir_remove(ScratchDir *dir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScratchDir, scratch_dir_remove)

// Whether a regular file holds this text anywhere.
bool files_contain(const char *path, const char *text);

// What follows "DIR/" in `path`, or NULL if it is not below `dir`. Both are absolute and canonical.
const char *files_below(const char *path, const char *dir);
