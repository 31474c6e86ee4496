#include "build/stale.h"

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build/toolchain.h"
#include "check/coverage.h"
#include "common/files.h"
#include "common/paths.h"
#include "compiler/inputs.h"

static Binary *read_beside(const char *path, const char *folder, const char *suffix)
{
    g_autofree char *dir = g_path_get_dirname(path);
    g_autofree char *stem = g_path_get_basename(path);
    *strrchr(stem, '.') = '\0';
    g_autofree char *real = g_strconcat(dir, folder, stem, suffix, NULL);
    return binary_read(real, NULL);
}

// With libtool, make's targets are text files that stand for the real ones.
static Binary *read_behind(const Binary *file)
{
    if (file->kind == BINARY_LIBTOOL_SCRIPT)
        return binary_read(file->target, NULL);
    bool is_object = g_str_has_suffix(file->path, ".lo");
    if (file->kind != BINARY_OTHER || !(is_object || g_str_has_suffix(file->path, ".la")))
        return NULL;
    Binary *shared = read_beside(file->path, "/.libs/", is_object ? ".o" : ".so");
    return shared ? shared
                  : read_beside(file->path, is_object ? "/" : "/.libs/", is_object ? ".o" : ".a");
}

static ProductKind kind_of(const Binary *binary)
{
    static const ProductKind kinds[] = {
        [BINARY_OBJECT] = PRODUCT_OBJECT,          [BINARY_LTO_OBJECT] = PRODUCT_OBJECT,
        [BINARY_ARCHIVE] = PRODUCT_ARCHIVE,        [BINARY_THIN_ARCHIVE] = PRODUCT_ARCHIVE,
        [BINARY_SHARED_LIBRARY] = PRODUCT_LIBRARY, [BINARY_PROGRAM] = PRODUCT_PROGRAM,
    };
    return binary ? kinds[binary->kind] : PRODUCT_NONE;
}

// The suffix is not enough: Nastran's results, for one, are .pch files too.
static bool is_precompiled_header(const char *path)
{
    bool named = g_str_has_suffix(path, ".gch") || g_str_has_suffix(path, ".pch");
    g_autoptr(GMappedFile) file = named && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, false, NULL)
                                      : NULL;
    const char *start =
        file && g_mapped_file_get_length(file) >= 4 ? g_mapped_file_get_contents(file) : "none";
    return memcmp(start, "gpch", 4) == 0 || memcmp(start, "CPCH", 4) == 0;
}

Product product_read(const char *path)
{
    if (is_precompiled_header(path) ||
        (g_str_has_suffix(path, ".s") && files_contain(path, "\n\t.ident\t\"")))
        return (Product){.kind = PRODUCT_INTERMEDIATE,
                         .hooked = g_str_has_suffix(path, ".s") && toolchain_calls_hooks(path)};
    // The NAS benchmarks have programs called cg.S and cg.C.
    bool is_source = input_classify(path, NULL).kind != INPUT_LINKER && access(path, X_OK) != 0;
    Binary *binary = is_source ? NULL : binary_read(path, NULL);
    Binary *behind = binary ? read_behind(binary) : NULL;
    if (!behind)
        return (Product){kind_of(binary), binary, .is_libtool_file = false};
    binary_free(binary);
    return (Product){kind_of(behind), behind, .is_libtool_file = true};
}

void product_clear(Product *product)
{
    g_clear_pointer(&product->binary, binary_free);
}

static bool has_only_marks_of(const Binary *binary, const Setup *setup)
{
    for (unsigned i = 0; i < binary->marks->len; i++)
        if (g_array_index(binary->marks, Mark, i).setup != setup->id)
            return false;
    return binary->marks->len;
}

bool binary_is_marked(const Binary *binary)
{
    for (unsigned i = 0; i < binary->members->len; i++)
        if (binary_is_marked(binary->members->pdata[i]))
            return true;
    return binary->linked || binary->marks->len;
}

bool product_is_ours(const Product *product)
{
    return product->binary ? binary_is_marked(product->binary) : product->hooked;
}

bool binary_is_instrumented(const Binary *binary, const Setup *setup)
{
    for (unsigned i = 0; i < binary->members->len; i++)
        if (binary_is_instrumented(binary->members->pdata[i], setup))
            return true;
    for (unsigned i = 0; i < binary->marks->len; i++)
        if (mark_instruments_for(g_array_index(binary->marks, Mark, i), setup->profiler->name))
            return true;
    return false;
}

// Of all the ways to link, only the usual one for the built-in profiler shows in the file.
static bool is_linked_as_wanted(const Binary *binary, const Setup *setup)
{
    const char *folders = binary->dynamic->runpath ?: binary->dynamic->rpath;
    g_autofree char *dir = paths_private("");
    return binary->linked && definition_is_builtin(setup->profiler) && !setup->embed &&
           (binary->is_static || (folders && strstr(folders, dir)));
}

bool binary_is_stale(const Binary *binary, const Setup *setup)
{
    ProductKind kind = kind_of(binary);
    if (kind == PRODUCT_NONE || binary->foreign)
        return false;
    if (!setup)
        return binary_is_marked(binary);
    for (unsigned i = 0; i < binary->members->len; i++)
        if (binary_is_stale(binary->members->pdata[i], setup))
            return true;
    if (kind == PRODUCT_ARCHIVE)
        return false;
    return !has_only_marks_of(binary, setup) ||
           (kind != PRODUCT_OBJECT && !is_linked_as_wanted(binary, setup));
}

bool product_is_stale(const Product *product, const Setup *setup)
{
    if (product->kind == PRODUCT_INTERMEDIATE)
        return setup || product->hooked;
    return product->binary && binary_is_stale(product->binary, setup);
}

static bool holds_no_products(const char *name)
{
    return (name[0] == '.' && !g_str_has_prefix(name, ".lib") && !g_str_has_prefix(name, ".o") &&
            !g_str_has_prefix(name, ".build")) ||
           g_str_equal(name, "profwrap.out") || g_str_equal(name, "meson-private") ||
           g_str_has_prefix(name, "CompilerId");
}

void products_search(const char *dir, bool (*visit)(const char *path, void *data), void *data)
{
    g_autoptr(GRegex) names =
        g_regex_new("\\.(.?o.?|obj|l?a|so\\.[0-9.]+|[gp]ch|s)$", G_REGEX_RAW, 0, NULL);
    char *roots[] = {(char *)dir, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_XDEV | FTS_NOCHDIR, NULL);
    if (!tree)
        return;
    FTSENT *entry;
    for (int count = 0; count < TREE_MAX_ENTRIES && (entry = fts_read(tree)); count++) {
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && holds_no_products(entry->fts_name))
            fts_set(tree, entry, FTS_SKIP);
        if (entry->fts_info == FTS_F &&
            (entry->fts_statp->st_mode & S_IXUSR ||
             g_regex_match(names, entry->fts_name, 0, NULL)) &&
            !visit(entry->fts_path, data))
            break;
    }
    fts_close(tree);
}
