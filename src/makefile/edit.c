#include "makefile/edit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/cli.h"
#include "common/error.h"
#include "common/files.h"
#include "makefile/block.h"
#include "makefile/lines.h"
#include "makefile/origin.h"

#define BACKUP_SUFFIX ".profwrap.bak"

static bool has_change(const GPtrArray *changes, const char *path)
{
    for (guint i = 0; i < changes->len; i++) {
        if (g_str_equal(((const Change *)changes->pdata[i])->path, path))
            return true;
    }
    return false;
}

bool edit_set_block(GPtrArray *changes, const char *path, const char *content, GError **error)
{
    g_autofree char *before = makefile_load(path, error);
    g_auto(Unblocked) parts = {0};
    if (!before || !block_remove(before, path, &parts, error))
        return false;
    g_autofree char *real = realpath(path, NULL);
    if (!real)
        return error_set_errno(error, "cannot find %s", path);
    // Settings that the user has added below a block may undo it, so then it moves to the end.
    if ((g_strcmp0(parts.content, content) == 0 && !block_precedes_settings(before)) ||
        has_change(changes, real))
        return true;
    g_autofree char *after = content ? block_insert(parts.own, content) : g_strdup(parts.own);
    if (!g_str_equal(before, after))
        changes_add(changes, real, before, after, NULL);
    return true;
}

char *edit_read_block(const char *path)
{
    g_autofree char *text = makefile_load(path, NULL);
    g_auto(Unblocked) parts = {0};
    return text && block_remove(text, path, &parts, NULL) ? g_steal_pointer(&parts.content) : NULL;
}

// From the files that it is made from, too.
static bool remove_block(GPtrArray *changes, const char *makefile, GError **error)
{
    g_autoptr(Origin) origin = origin_find(makefile, error);
    if (!origin)
        return false;
    for (char **path = origin->chain; *path; path++) {
        if (!edit_set_block(changes, *path, NULL, error))
            return false;
    }
    return true;
}

bool edit_remove_blocks(GPtrArray *changes, const Project *project, char *const *kept,
                        GError **error)
{
    g_autoptr(Origin) origin = origin_find(project->makefile, error);
    if (!origin)
        return false;
    g_autofree char *top = edit_read_block(origin->chain[0]) ?: edit_read_block(project->makefile);
    g_auto(GStrv) others = block_others(top);
    for (char **path = others; *path; path++) {
        bool is_kept = kept && g_strv_contains((const char *const *)kept, *path);
        if (!is_kept && g_file_test(*path, G_FILE_TEST_EXISTS) &&
            !remove_block(changes, *path, error))
            return false;
    }
    return kept || remove_block(changes, project->makefile, error);
}

static const char *shown(const char *path, const Project *project)
{
    return files_below(path, project->folder) ?: path;
}

// The backup of `path` that has this content, or NULL.
static char *find_backup(const char *path, const char *content)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *prefix = g_strconcat(strrchr(path, '/') + 1, BACKUP_SUFFIX, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, prefix))
            continue;
        g_autofree char *backup = g_build_filename(folder, name, NULL);
        g_autofree char *saved = makefile_load(backup, NULL);
        if (g_strcmp0(saved, content) == 0 && !g_file_test(backup, G_FILE_TEST_IS_SYMLINK))
            return g_steal_pointer(&backup);
    }
    return NULL;
}

static char *add_backup(GPtrArray *steps, const char *path, const char *content)
{
    char *backup = find_backup(path, content);
    if (backup)
        return backup;
    backup = g_strconcat(path, BACKUP_SUFFIX, NULL);
    for (int n = 2; g_file_test(backup, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK); n++) {
        g_free(backup);
        backup = g_strdup_printf("%s" BACKUP_SUFFIX ".%d", path, n);
    }
    changes_add(steps, backup, NULL, content, path);
    return backup;
}

// Adds the change with its backup, and returns the words for it.
static char *add_steps(GPtrArray *steps, const Change *change, const Project *project,
                       bool keeps_time)
{
    g_auto(Unblocked) before = {0};
    g_auto(Unblocked) after = {0};
    block_remove(change->before, change->path, &before, NULL);
    block_remove(change->after, change->path, &after, NULL);
    const char *users_text = before.edited ? change->before : before.own;
    const char *name = shown(change->path, project);
    bool loses_nothing = g_strcmp0(users_text, change->after) == 0;
    g_autofree char *backup = loses_nothing ? find_backup(change->path, users_text)
                                            : add_backup(steps, change->path, users_text);
    changes_add(steps, change->path, change->before, change->after, NULL)->keeps_time = keeps_time;
    struct stat status;
    if (stat(change->path, &status) == 0 && status.st_nlink > 1)
        cli_say("%s has other hard links; they keep the text as it is now", name);
    if (loses_nothing && backup) {
        changes_add(steps, backup, users_text, NULL, NULL);
        return g_strdup_printf("restored %s", name);
    }
    if (loses_nothing)
        return g_strdup_printf("took the block out of %s, and kept the rest", name);
    return g_strdup_printf(
        "%s %s; %s is in %s", after.content ? "adapted" : "took the block out of", name,
        before.edited ? "the block that you had edited" : "the original", shown(backup, project));
}

bool edit_save(const Project *project, const GPtrArray *changes, GError **error)
{
    g_autoptr(GPtrArray) steps = changes_new();
    g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Origin) origin = origin_find(project->makefile, error);
    if (!origin)
        return false;
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = changes->pdata[i];
        g_ptr_array_add(messages,
                        add_steps(steps, change, project, origin_keeps_time(origin, change->path)));
    }
    if (steps->len && !transaction_commit(project->folder, steps, error))
        return false;
    for (guint i = 0; i < messages->len; i++)
        cli_say("%s", (char *)messages->pdata[i]);
    return true;
}
