// Deleting runs. A file goes only if its content shows that the runtime wrote it, and a folder only
// once it is empty; symbolic links are never followed.
#include "common/error.h"
#include "profile/file.h"
#include "profile/live.h"
#include "profile/record.h"
#include "profile/runs.h"

#include <errno.h>
#include <glib/gstdio.h>

static bool is_link(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_SYMLINK);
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

static bool remove_file(const char *path, GError **error)
{
    return g_unlink(path) == 0 || errno == ENOENT ||
           error_set_errno(error, "cannot remove %s", path);
}

bool runs_remove_folder(const char *run_dir, GError **error)
{
    g_autoptr(GPtrArray) files = runs_entries(run_dir, "", NULL);
    g_autoptr(RunRecord) record = run_record_read(run_dir);
    for (unsigned i = 0; files && i < files->len; i++) {
        const char *path = files->pdata[i];
        bool is_profile = g_str_has_suffix(path, PROFILE_SUFFIX) ||
                          g_str_has_suffix(path, PROFILE_SUFFIX RUN_UNFINISHED_SUFFIX);
        bool is_of_prof_run = record && (g_str_has_suffix(path, "/" RUN_RECORD_FILE) ||
                                         g_str_has_suffix(path, "/" RUN_STARTED_FILE));
        if ((is_profile ? is_removable(path) : is_of_prof_run) && !remove_file(path, error))
            return false;
    }
    return g_rmdir(run_dir) == 0 || errno == ENOTEMPTY || errno == EEXIST || errno == ENOENT ||
           error_set_errno(error, "cannot remove %s", run_dir);
}

// Removes the symbols in `released` that none of the `kept` runs needs.
static void remove_symbols(const char *output_dir, GHashTable *released, const GPtrArray *kept)
{
    g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < kept->len; i++) {
        g_autoptr(GPtrArray) files = runs_files(((const Run *)kept->pdata[i])->dir, NULL);
        if (!files || !collect_keys(files, needed))
            return;
    }
    g_autoptr(GPtrArray) dirs = runs_symbols_dirs(output_dir);
    for (unsigned i = 0; i < dirs->len; i++) {
        GHashTableIter keys;
        g_hash_table_iter_init(&keys, released);
        for (gpointer key; !is_link(dirs->pdata[i]) && g_hash_table_iter_next(&keys, &key, NULL);) {
            g_autofree char *path = g_build_filename(dirs->pdata[i], key, NULL);
            if (!g_hash_table_contains(needed, key))
                g_unlink(path);
        }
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
        bool is_surplus = ours && result->kept >= keep;
        if (!is_surplus || live_run_life(run->dir) != LIFE_ENDED) {
            result->kept_running += is_surplus;
            result->kept += ours;
            g_ptr_array_add(kept, run);
            continue;
        }
        collect_keys(files, released);
        if (!runs_remove_folder(run->dir, error))
            return false;
        result->removed++;
    }
    if (result->removed) {
        g_autofree char *output_dir = g_path_get_dirname(((Run *)runs->pdata[0])->dir);
        remove_symbols(output_dir, released, kept);
    }
    return true;
}
