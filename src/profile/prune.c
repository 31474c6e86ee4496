// Deleting runs. A file goes only if its content shows that the runtime wrote it, and a folder only
// once it is empty; symbolic links are never followed.
#include "common/error.h"
#include "profile/file.h"
#include "profile/runs.h"

#include <errno.h>
#include <glib/gstdio.h>

// A running program writes a snapshot at least once a minute.
enum { STILL_RUNNING_SECONDS = 90 };

static bool is_link(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static bool may_be_running(const Run *run)
{
    gint64 age_us = g_get_real_time() - (gint64)(run->end_unix_ns / 1000);
    return run->partial && age_us < STILL_RUNNING_SECONDS * G_USEC_PER_SEC;
}

// A damaged profile may have lost even its magic; an empty file loses nothing by going.
static bool is_removable(const char *path)
{
    GStatBuf status;
    return g_lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_size == 0 || profile_file_is_ours(path));
}

static bool is_our_run(const Run *run, const GPtrArray *files)
{
    for (unsigned i = 0; !is_link(run->dir) && i < files->len; i++)
        if (profile_file_is_ours(files->pdata[i]))
            return true;
    return false;
}

// Adds the keys of the symbols that the files use. Returns false if some are unknown.
static bool collect_keys(const GPtrArray *files, GHashTable *keys)
{
    bool all_known = true;
    for (unsigned i = 0; i < files->len; i++) {
        g_autoptr(StoredFile) file = profile_file_open(files->pdata[i], NULL);
        all_known &= file || !profile_file_is_ours(files->pdata[i]);
        for (unsigned j = 0; file && j < file->modules->len; j++)
            g_hash_table_add(keys, g_strdup(g_array_index(file->modules, FileModule, j).key));
    }
    return all_known;
}

static bool remove_run(const Run *run, GPtrArray *files, GError **error)
{
    // A process that was killed while it wrote leaves one of these.
    GPtrArray *unfinished = runs_entries(run->dir, PROFILE_SUFFIX ".part", NULL);
    if (unfinished)
        g_ptr_array_extend_and_steal(files, unfinished);
    for (unsigned i = 0; i < files->len; i++)
        if (is_removable(files->pdata[i]) && g_unlink(files->pdata[i]) != 0 && errno != ENOENT)
            return error_set_errno(error, "cannot remove %s", (const char *)files->pdata[i]);
    if (g_rmdir(run->dir) != 0 && errno != ENOTEMPTY && errno != EEXIST && errno != ENOENT)
        return error_set_errno(error, "cannot remove %s", run->dir);
    return true;
}

// Removes the symbols in `released` that none of the `kept` runs needs.
static void remove_symbols(const char *output_dir, GHashTable *released, const GPtrArray *kept)
{
    g_autofree char *dir = g_build_filename(output_dir, PROFILE_SYMBOLS_DIR, NULL);
    g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < kept->len; i++) {
        g_autoptr(GPtrArray) files = runs_files(((const Run *)kept->pdata[i])->dir, NULL);
        if (!files || !collect_keys(files, needed))
            return;
    }
    GHashTableIter keys;
    g_hash_table_iter_init(&keys, released);
    for (gpointer key; !is_link(dir) && g_hash_table_iter_next(&keys, &key, NULL);) {
        g_autofree char *path = g_build_filename(dir, key, NULL);
        if (!g_hash_table_contains(needed, key))
            g_unlink(path);
    }
}

static gint build_runs_last(gconstpointer a, gconstpointer b)
{
    return (*(Run *const *)a)->during_build - (*(Run *const *)b)->during_build;
}

bool runs_prune(const char *dir, unsigned keep, Pruning *result, GError **error)
{
    g_autoptr(GPtrArray) runs = runs_list(dir, error);
    if (!runs)
        return false;
    g_ptr_array_sort(runs, build_runs_last);
    g_autoptr(GHashTable) released = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    *result = (Pruning){0};
    for (unsigned i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        g_autoptr(GPtrArray) files = runs_files(run->dir, error);
        if (!files)
            return false;
        bool ours = is_our_run(run, files);
        if (!ours || result->kept < keep || may_be_running(run)) {
            result->kept += ours;
            g_ptr_array_add(kept, run);
            continue;
        }
        collect_keys(files, released);
        if (!remove_run(run, files, error))
            return false;
        result->removed++;
    }
    if (result->removed) {
        g_autofree char *output_dir = g_path_get_dirname(((Run *)runs->pdata[0])->dir);
        remove_symbols(output_dir, released, kept);
    }
    return true;
}
