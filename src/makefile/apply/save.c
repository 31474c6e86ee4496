#include "makefile/apply/save.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/cli.h"
#include "common/files.h"
#include "makefile/apply/transaction.h"
#include "makefile/find/origin.h"
#include "makefile/read/block.h"
#include "makefile/read/lines.h"

#define BACKUP_SUFFIX ".profwrap.bak"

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

static char *add_backup(GPtrArray *writes, const char *path, const char *content)
{
    char *backup = find_backup(path, content);
    if (backup)
        return backup;
    backup = g_strconcat(path, BACKUP_SUFFIX, NULL);
    for (int n = 2; g_file_test(backup, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK); n++) {
        g_free(backup);
        backup = g_strdup_printf("%s" BACKUP_SUFFIX ".%d", path, n);
    }
    changes_add(writes, backup, NULL, content, path);
    return backup;
}

// Adds the change with its backup, and returns the words for it.
static char *add_with_backup(GPtrArray *writes, const FileChange *change, const Project *project,
                             bool keeps_time)
{
    g_auto(BlockParts) before = {0};
    g_auto(BlockParts) after = {0};
    block_remove(change->before, change->path, &before, NULL);
    block_remove(change->after, change->path, &after, NULL);
    const char *users_text = before.edited ? change->before : before.own;
    const char *name = shown(change->path, project);
    bool loses_nothing = g_strcmp0(users_text, change->after) == 0;
    g_autofree char *backup = loses_nothing ? find_backup(change->path, users_text)
                                            : add_backup(writes, change->path, users_text);
    changes_add(writes, change->path, change->before, change->after, NULL)->keeps_time = keeps_time;
    struct stat status;
    if (stat(change->path, &status) == 0 && status.st_nlink > 1)
        cli_say("%s has other hard links; they keep the text as it is now", name);
    if (loses_nothing && backup) {
        changes_add(writes, backup, users_text, NULL, NULL);
        return g_strdup_printf("restored %s", name);
    }
    if (loses_nothing)
        return g_strdup_printf("took the block out of %s, and kept the rest", name);
    return g_strdup_printf(
        "%s %s; %s is in %s", after.content ? "adapted" : "took the block out of", name,
        before.edited ? "the block that you had edited" : "the original", shown(backup, project));
}

// A new mtime would have make start a generator that may be missing, or hide that one is due.
static bool must_keep_mtime(const Project *project, const char *path)
{
    if (project->generator && g_str_equal(path, project->generator->source))
        return !generator_is_installed(project->generator);
    g_autoptr(Origin) origin = project->makefile ? origin_find(project->makefile, NULL) : NULL;
    return origin && origin->chain[1];
}

bool save_changes(const Project *project, const GPtrArray *changes, GError **error)
{
    g_autoptr(GPtrArray) writes = changes_new();
    g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < changes->len; i++) {
        const FileChange *change = changes->pdata[i];
        g_ptr_array_add(messages, add_with_backup(writes, change, project,
                                                  must_keep_mtime(project, change->path)));
    }
    if (writes->len && !transaction_commit(project->folder, writes, error))
        return false;
    for (guint i = 0; i < messages->len; i++)
        cli_say("%s", (char *)messages->pdata[i]);
    return true;
}
