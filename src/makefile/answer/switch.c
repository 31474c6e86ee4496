#include "makefile/answer/switch.h"

#include <fts.h>
#include <sys/stat.h>

#include "build/outdate.h"
#include "build/stale.h"
#include "build/variables.h"
#include "common/error.h"
#include "common/files.h"
#include "common/words.h"
#include "makefile/probe/dry_guard.h"
#include "makefile/probe/probe.h"

// A dry run cannot backdate, and must not record that it has.
static bool is_dry_run(void)
{
    return g_getenv(DRY_SCRATCH_VARIABLE);
}

bool switch_is_overruled(void)
{
    return *(g_getenv(WRAP_SETUP) ?: "");
}

bool switch_to(const Setup *setup, GError **error)
{
    if (is_dry_run())
        return true;
    if (switch_is_overruled()) {
        g_autoptr(Setup) outer = setup_decode(g_getenv(WRAP_SETUP), error);
        return outer && outdate_for_make(outer, error);
    }
    if (!outdate_for_make(setup, error))
        return false;
    // prof-wrap only makes files seem old, and may leave some for a later make.
    if (!setup && !g_getenv(WRAP_SESSION))
        files_remove_tree(SWITCH_STAMP);
    return true;
}

bool switch_on_with_stamp(const Setup *setup, char *const *make, GError **error)
{
    if (is_dry_run() || switch_is_overruled() || g_file_test(SWITCH_STAMP, G_FILE_TEST_IS_DIR))
        return switch_to(setup, error);
    bool asks = make && !g_getenv(WRAP_SESSION);
    g_autoptr(GPtrArray) targets = asks ? probe_targets(make, NULL) : NULL;
    if (!(asks ? outdate_for_edit(setup, targets, true, error) : switch_to(setup, error)))
        return false;
    // Makes that run in parallel may share the folder.
    if (mkdir(SWITCH_STAMP, 0777) != 0 && errno != EEXIST)
        return error_set_errno(error, "cannot create %s", SWITCH_STAMP);
    return g_file_set_contents_full(SWITCH_STAMP "/.gitignore", "*\n", -1, G_FILE_SET_CONTENTS_NONE,
                                    0666, error);
}

static bool add_if_instrumented(const char *path, void *programs)
{
    g_auto(Product) product = product_read(path);
    if (product_is_linked(product.kind) && product_is_ours(&product))
        words_add(programs, path, NULL);
    return true;
}

bool switch_leaves_programs(char *const *make)
{
    if (is_dry_run())
        return false;
    g_autofree char *here = realpath(".", NULL);
    g_autoptr(GPtrArray) programs = words_new();
    products_search(here ?: ".", add_if_instrumented, programs);
    if (!programs->len)
        return false;
    g_autoptr(GPtrArray) targets = probe_targets(make, NULL);
    for (guint i = 0; i < programs->len; i++) {
        if (g_ptr_array_find_with_equal_func(targets, programs->pdata[i], g_str_equal, NULL))
            return false;
    }
    return true;
}

void switch_remove_stamps(void)
{
    FTS *tree =
        fts_open((char *[]){".", NULL}, FTS_PHYSICAL | FTS_XDEV | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    FTSENT *entry;
    for (int seen = 0; tree && seen < TREE_MAX_ENTRIES && (entry = fts_read(tree)); seen++) {
        if (entry->fts_info != FTS_D || entry->fts_level == 0 || entry->fts_name[0] != '.')
            continue;
        fts_set(tree, entry, FTS_SKIP);
        if (g_str_equal(entry->fts_name, SWITCH_STAMP))
            files_remove_tree(entry->fts_path);
    }
    if (tree)
        fts_close(tree);
}
