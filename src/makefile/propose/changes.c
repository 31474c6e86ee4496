#include "makefile/propose/changes.h"

#include <stdlib.h>

#include "common/error.h"
#include "makefile/find/origin.h"
#include "makefile/read/block.h"
#include "makefile/read/lines.h"
#include "makefile/read/scan.h"

static void change_free(void *data)
{
    FileChange *change = data;
    g_free(change->path);
    g_free(change->before);
    g_free(change->after);
    g_free(change->like);
    g_free(change);
}

GPtrArray *changes_new(void)
{
    return g_ptr_array_new_with_free_func(change_free);
}

FileChange *changes_add(GPtrArray *changes, const char *path, const char *before, const char *after,
                        const char *like)
{
    FileChange change = {g_strdup(path), g_strdup(before), g_strdup(after),
                         g_strdup(like ? like : path), false};
    g_ptr_array_add(changes, g_memdup2(&change, sizeof change));
    return changes->pdata[changes->len - 1];
}

GHashTable *changes_texts(const GPtrArray *changes)
{
    GHashTable *texts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < changes->len; i++) {
        const FileChange *change = changes->pdata[i];
        g_hash_table_insert(texts, change->path, change->after);
    }
    return texts;
}

static bool has_change(const GPtrArray *changes, const char *path)
{
    for (guint i = 0; i < changes->len; i++) {
        if (g_str_equal(((const FileChange *)changes->pdata[i])->path, path))
            return true;
    }
    return false;
}

bool changes_set_block(GPtrArray *changes, const char *path, const MarkedBlock *block,
                       GError **error)
{
    g_autofree char *before = makefile_load(path, error);
    g_auto(BlockParts) parts = {0};
    if (!before || !block_remove(before, path, &parts, error))
        return false;
    g_autofree char *real = realpath(path, NULL);
    if (!real)
        return error_set_errno(error, "cannot find %s", path);
    // Settings that the user has added below a block may undo it, so then it moves to the end.
    bool may_stay = block && (block->kind >= BLOCK_AUTOMAKE || !block_precedes_settings(before)) &&
                    !parts.is_outdated && g_strcmp0(parts.content, block->content) == 0;
    if (may_stay || has_change(changes, real))
        return true;
    g_autofree char *after =
        block ? block_insert(parts.own, block, path, error) : g_strdup(parts.own);
    if (!after)
        return false;
    if (!g_str_equal(before, after))
        changes_add(changes, real, before, after, NULL);
    return true;
}

// From the files that it is made from, too.
static bool remove_block(GPtrArray *changes, const char *makefile, GError **error)
{
    g_autoptr(Origin) origin = origin_find(makefile, error);
    if (!origin)
        return false;
    for (char **path = origin->chain; *path; path++) {
        if (!changes_set_block(changes, *path, NULL, error))
            return false;
    }
    return true;
}

bool changes_remove_blocks(GPtrArray *changes, const Project *project, char *const *kept,
                           GError **error)
{
    if (!project->makefile)
        return true;
    g_autoptr(Origin) origin = origin_find(project->makefile, error);
    if (!origin)
        return false;
    g_autofree char *top = block_read(origin->chain[0]) ?: block_read(project->makefile);
    g_auto(GStrv) others =
        top ? block_others(top) : scan_included_blocks(project->makefile, project->folder);
    for (char **path = others; *path; path++) {
        bool is_kept = kept && g_strv_contains((const char *const *)kept, *path);
        if (!is_kept && g_file_test(*path, G_FILE_TEST_EXISTS) &&
            !remove_block(changes, *path, error))
            return false;
    }
    return kept || remove_block(changes, project->makefile, error);
}
