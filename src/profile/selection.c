#include "profile/selection.h"

#include "common/error.h"
#include "format/profile_format.h"
#include "profile/pack.h"
#include "profile/runs.h"

#include <stdlib.h>

static Selection *selection_new(void)
{
    Selection *selection = g_new0(Selection, 1);
    selection->paths = g_ptr_array_new_with_free_func(g_free);
    selection->names = g_ptr_array_new_with_free_func(g_free);
    return selection;
}

void selection_free(Selection *selection)
{
    g_ptr_array_unref(selection->paths);
    g_ptr_array_unref(selection->names);
    g_free(selection);
}

// Drops the runs that were named twice.
static Selection *finish(Selection *selection)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    for (unsigned i = 0; i < selection->paths->len;) {
        char *real = realpath(selection->paths->pdata[i], NULL);
        if (!real || g_hash_table_add(known, real)) {
            i++;
            continue;
        }
        g_ptr_array_remove_index(selection->paths, i);
        g_ptr_array_remove_index(selection->names, i);
    }
    return selection;
}

// Adds the runs of an output folder, the oldest first, and returns how many. `program` may be NULL.
static unsigned add_listed(Selection *selection, const char *dir, const char *program,
                           const char *name)
{
    g_autoptr(GPtrArray) runs = runs_list(dir, NULL);
    unsigned before = selection->paths->len;
    // The runs of a build count only if there are no others, as after `prof-wrap make check`.
    bool only_of_builds = true;
    for (unsigned i = runs ? runs->len : 0; i-- > 0;) {
        const Run *run = runs->pdata[i];
        if (program && !run_is_of(run, program))
            g_ptr_array_remove_index(runs, i);
        else
            only_of_builds &= run->during_build;
    }
    for (unsigned i = runs ? runs->len : 0; i-- > 0;) {
        const Run *run = runs->pdata[i];
        if (run->during_build && !only_of_builds)
            continue;
        g_ptr_array_add(selection->paths, g_strdup(run->dir));
        g_ptr_array_add(selection->names,
                        name && runs->len == 1 ? g_strdup(name) : g_path_get_basename(run->dir));
    }
    return selection->paths->len - before;
}

static bool add_one(Selection *selection, const char *name, const char *compared_dir,
                    GError **error)
{
    if (name && pack_is_file(name)) {
        g_autofree char *dir = pack_open(name, error);
        selection->has_pack = true;
        return dir && (add_listed(selection, dir, NULL, name) ||
                       error_set(error, "%s holds no run", name));
    }
    char *path = runs_find(name, compared_dir, error);
    if (path) {
        g_ptr_array_add(selection->paths, path);
        g_ptr_array_add(selection->names, name ? g_strdup(name) : g_path_get_basename(path));
    }
    return path;
}

Selection *selection_of_one(const char *name, const char *compared_dir, GError **error)
{
    g_autoptr(Selection) selection = selection_new();
    return add_one(selection, name, compared_dir, error) ? finish(g_steal_pointer(&selection))
                                                         : NULL;
}

static bool add_all(Selection *selection, const char *name, GError **error)
{
    g_autofree char *base = g_path_get_basename(name);
    g_autofree char *stored = g_build_filename(runs_output_dir(), name, NULL);
    if (g_file_test(name, G_FILE_TEST_IS_DIR))
        // The pattern profwrap.out/* also names the folders of symbols, which are passed over.
        return add_listed(selection, name, NULL, name) || runs_is_symbols_name(base) ||
               add_one(selection, name, NULL, error);
    bool may_be_program = !g_file_test(stored, G_FILE_TEST_IS_DIR) && !pack_has_name(name) &&
                          !g_str_has_suffix(name, PROFILE_SUFFIX);
    return (may_be_program && add_listed(selection, runs_output_dir(), name, NULL)) ||
           add_one(selection, name, NULL, error);
}

Selection *selection_of_all(const char *const *names, GError **error)
{
    g_autoptr(Selection) selection = selection_new();
    if (!*names)
        add_listed(selection, runs_output_dir(), NULL, NULL);
    for (const char *const *name = names; *name; name++)
        if (!add_all(selection, *name, error))
            return NULL;
    // No run was found, and looking for a single one gives the error that says why.
    if (selection->paths->len == 0 && !add_one(selection, *names, NULL, error))
        return NULL;
    return finish(g_steal_pointer(&selection));
}
