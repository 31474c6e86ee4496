#include "build/outdate.h"

#include <stdlib.h>

#include "build/backdate.h"
#include "build/identity.h"
#include "build/variables.h"
#include "common/words.h"

typedef struct {
    const Setup *setup;
    uint32_t wanted;
    char *folder;
    Manifest *manifest;
    bool switched; // the last build wanted something else
    bool guess;
    GPtrArray *stale;
    bool has_current;
} TreeCheck;

static TreeCheck check_start(const Setup *setup, bool guess)
{
    TreeCheck check = {setup, setup_wanted(setup, INTERCEPT_NOTHING),
                       realpath(".", NULL) ?: g_get_current_dir(), .guess = guess,
                       .stale = words_new()};
    check.manifest = manifest_load(check.folder);
    check.switched = manifest_header(check.manifest).wanted != check.wanted;
    return check;
}

static void check_clear(TreeCheck *check)
{
    manifest_save(check->manifest);
    manifest_free(check->manifest);
    g_ptr_array_unref(check->stale);
    g_free(check->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TreeCheck, check_clear)

static bool has_source_near(const char *path)
{
    static const char *const places[] = {".", "..", "../src"};
    static const char *const suffixes[] = {"c", "cc", "cpp", "cxx", "C", "f", "F", "f90", "F90"};
    const char *name = strrchr(path, '/') + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && g_str_has_suffix(name, ".o"); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(suffixes); j++) {
            g_autofree char *source =
                g_strdup_printf("%.*s%s/%.*s%s", (int)(name - path), path, places[i],
                                (int)strlen(name) - 1, name, suffixes[j]);
            if (g_file_test(source, G_FILE_TEST_EXISTS))
                return true;
        }
    }
    return false;
}

static bool has_marks(const Product *product, const Setup *setup)
{
    if (product_is_linked(product->kind) && setup && definition_is_builtin(setup->profiler))
        return product->binary->linked;
    return product->binary && binary_is_marked(product->binary);
}

// While the set-up stays the same, a changed file was built by the adapted Makefile, unless it has
// lost its marks. To demand marks of every file would rebuild for ever those that cannot carry any.
static bool is_stale(const TreeCheck *check, const Product *product, ManifestEntry entry)
{
    if (check->switched || !check->setup)
        return product_is_stale(product, check->setup);
    return !has_marks(product, check->setup) && product_is_stale(product, check->setup) &&
           (entry.had_marks || !entry.identity);
}

static bool examine(const char *path, void *data)
{
    TreeCheck *check = data;
    ManifestEntry entry = manifest_get(check->manifest, path);
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    if (entry.identity == file_identity(&status) && entry.wanted == check->wanted &&
        !entry.command) {
        check->has_current |= entry.is_output && !entry.backdated;
        return true;
    }
    g_auto(Product) product = product_read(path);
    entry.is_output |= product_is_ours(&product) || (check->guess && has_source_near(path));
    if (!entry.is_output || !product.kind)
        return true;
    bool stale = is_stale(check, &product, entry);
    if (stale)
        words_add(check->stale, path, NULL);
    check->has_current |= !stale;
    // A stale file gets its identity when it has been backdated.
    entry.identity = stale ? 0 : file_identity(&status);
    entry.command = 0;
    entry.wanted = check->wanted;
    entry.standing = STANDING_UNKNOWN;
    entry.had_marks = has_marks(&product, check->setup);
    manifest_set(check->manifest, path, entry, NULL);
    if (!stale)
        backdate_restore(check->manifest, path);
    return true;
}

static bool settle(TreeCheck *check, bool search, GError **error)
{
    g_auto(GStrv) known = manifest_paths(check->manifest);
    for (char **path = known; *path; path++)
        if (manifest_get(check->manifest, *path).is_output)
            examine(*path, check);
    if (search || check->stale->len)
        products_search(check->folder, examine, check);
    // The files of a build are known only once a later make has seen them.
    bool settled = check->has_current && !check->stale->len;
    manifest_set_header(check->manifest, (ManifestHeader){check->wanted, settled});
    return backdate_files(check->manifest, check->stale, BACKDATE_UNTIL_REMADE, check->setup,
                          error);
}

bool outdate_for_edit(const Setup *setup, const GPtrArray *targets, bool guess, GError **error)
{
    g_auto(TreeCheck) check = check_start(setup, guess);
    // The new block may reach compiles that the old one did not.
    check.switched = true;
    for (guint i = 0; i < targets->len; i++) {
        ManifestEntry entry = manifest_get(check.manifest, targets->pdata[i]);
        entry.is_output = true;
        entry.identity = 0;
        manifest_set(check.manifest, targets->pdata[i], entry, NULL);
    }
    return settle(&check, true, error);
}

bool outdate_for_make(const Setup *setup, GError **error)
{
    g_auto(TreeCheck) check = check_start(setup, setup != NULL);
    // prof-wrap sees to its own build, which the next make must not take for the block's.
    if (g_getenv(WRAP_SESSION)) {
        manifest_set_header(check.manifest, (ManifestHeader){0});
        return true;
    }
    // Plain files are always searched for, since another user's make keeps another manifest.
    bool search = check.switched || !setup || !manifest_header(check.manifest).settled;
    return settle(&check, search, error);
}
