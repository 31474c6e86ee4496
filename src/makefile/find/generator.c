#include "makefile/find/generator.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "common/error.h"
#include "common/words.h"
#include "makefile/find/origin.h"
#include "makefile/read/lines.h"

#define CMAKE_SOURCE "CMakeLists.txt"
#define CMAKE_CACHE "CMakeCache.txt"

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

// The rest of the first line that starts so, or NULL.
static char *value_after(const char *folder, const char *name, const char *start)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = makefile_load(path, NULL);
    for (const char *line = text; line && *line; line = text_next_line(line)) {
        if (g_str_has_prefix(line, start))
            return g_strndup(line + strlen(start), strcspn(line + strlen(start), "\r\n"));
    }
    return NULL;
}

static char *folder_after(const char *folder, const char *name, const char *start)
{
    g_autofree char *value = value_after(folder, name, start);
    g_autofree char *path = value ? g_canonicalize_filename(value, folder) : NULL;
    return path ? realpath(path, NULL) : NULL;
}

// The nearest folder, from this one up, that has the file; or NULL.
static char *find_above(const char *folder, const char *name)
{
    if (has_file(folder, name))
        return g_strdup(folder);
    g_autofree char *parent = g_path_get_dirname(folder);
    return g_str_equal(parent, folder) ? NULL : find_above(parent, name);
}

// Where the sources of the tree with this top are, or NULL if it is no such tree. Automake's
// relative path stays right in a copy of a project.
static char *sources_of(GeneratorKind kind, const char *tree)
{
    if (kind == GENERATOR_CMAKE)
        return folder_after(tree, CMAKE_CACHE, "CMAKE_HOME_DIRECTORY:INTERNAL=");
    return has_file(tree, "config.status") ? folder_after(tree, "Makefile", "top_srcdir = ") : NULL;
}

// NULL if the sources are not there.
static BuildGenerator *generator_new(GeneratorKind kind, const char *sources, const char *tree)
{
    const char *name =
        kind == GENERATOR_CMAKE ? CMAKE_SOURCE
        : sources && has_file(sources, "configure.in") && !has_file(sources, "configure.ac")
            ? "configure.in"
            : "configure.ac";
    if (!sources || !has_file(sources, name))
        return NULL;
    g_autofree char *path = g_build_filename(sources, name, NULL);
    BuildGenerator generator = {kind, realpath(path, NULL), g_strdup(tree)};
    return g_memdup2(&generator, sizeof generator);
}

static bool from_tree(GeneratorKind kind, const char *tree, BuildGenerator **found, GError **error)
{
    g_autofree char *made_in = tree && kind == GENERATOR_CMAKE
                                   ? value_after(tree, CMAKE_CACHE, "CMAKE_CACHEFILE_DIR:INTERNAL=")
                                   : NULL;
    if (made_in && !makefile_is_same(made_in, tree))
        return error_set(error, "%s was configured as %s; delete its " CMAKE_CACHE " and run cmake",
                         tree, made_in);
    g_autofree char *sources = tree ? sources_of(kind, tree) : NULL;
    *found = generator_new(kind, sources, tree);
    return true;
}

// The build trees of these sources in the usual places.
static GStrv find_trees(GeneratorKind kind, const char *sources)
{
    static const char *const places[] = {"", "/*", "/*/*", "/../*"};
    GString *escaped = g_string_new(sources);
    for (const char *special = "\\*?["; *special; special++)
        g_string_replace(escaped, (char[]){*special, 0}, (char[]){'\\', *special, 0}, 0);
    g_autofree char *start = g_string_free(escaped, false);
    GPtrArray *trees = words_new();
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !trees->len; i++) {
        g_autofree char *pattern = g_strconcat(
            start, places[i], kind == GENERATOR_CMAKE ? "/" CMAKE_CACHE : "/config.status", NULL);
        glob_t matches = {0};
        glob(pattern, 0, NULL, &matches);
        for (size_t j = 0; j < matches.gl_pathc; j++) {
            g_autofree char *tree = g_path_get_dirname(matches.gl_pathv[j]);
            g_autofree char *own = sources_of(kind, tree);
            if (g_strcmp0(own, sources) == 0)
                g_ptr_array_add(trees, realpath(tree, NULL));
        }
        globfree(&matches);
    }
    return words_end(trees);
}

static bool from_sources(GeneratorKind kind, const char *sources, BuildGenerator **found,
                         GError **error)
{
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *of_here = here ? sources_of(kind, here) : NULL;
    if (g_strcmp0(of_here, sources) == 0)
        return from_tree(kind, here, found, error);
    g_auto(GStrv) trees = find_trees(kind, sources);
    g_autofree char *list = g_strjoinv("\n  ", trees);
    if (trees[0] && trees[1])
        return error_set(error, "%s has several build folders; name one:\n  %s", sources, list);
    if (trees[0])
        return from_tree(kind, trees[0], found, error);
    // A project may keep scripts of its own in build/.
    g_autofree char *usual = g_build_filename(sources, "build", NULL);
    g_autofree char *fresh =
        g_strconcat(usual, g_file_test(usual, G_FILE_TEST_EXISTS) ? "-profwrap" : "", NULL);
    *found = generator_new(kind, sources, kind == GENERATOR_CMAKE ? fresh : sources);
    return true;
}

// A CMakeLists.txt or Makefile.am in a subfolder stands for the whole project.
static char *top_of_sources(const char *folder, const char *name)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    bool is_top = has_file(folder, "configure.ac") || has_file(folder, "configure.in") ||
                  g_str_equal(parent, folder) || !has_file(parent, name);
    return is_top ? g_strdup(folder) : top_of_sources(parent, name);
}

static bool from_source_named(const char *folder, const char *name, BuildGenerator **found,
                              GError **error)
{
    bool is_cmake = g_str_equal(name, CMAKE_SOURCE);
    const char *own = is_cmake ? CMAKE_SOURCE : "Makefile.am";
    g_autofree char *top = top_of_sources(folder, own);
    return !has_file(top, own) ||
           from_sources(is_cmake ? GENERATOR_CMAKE : GENERATOR_AUTOMAKE, top, found, error);
}

static bool from_makefile(const char *folder, const char *name, BuildGenerator **found,
                          GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(Origin) origin = origin_find(path, NULL);
    // Gnulib's GNUmakefile only wraps the generated Makefile.
    if (origin && origin->kind == ORIGIN_HAND && g_str_equal(name, "GNUmakefile") &&
        has_file(folder, "Makefile.am"))
        return from_makefile(folder, "Makefile", found, error);
    if (!origin || (origin->kind != ORIGIN_CMAKE && origin->kind != ORIGIN_AUTOMAKE))
        return true;
    bool is_cmake = origin->kind == ORIGIN_CMAKE;
    g_autofree char *tree =
        is_cmake ? find_above(folder, CMAKE_CACHE) : folder_after(folder, name, "top_builddir = ");
    return from_tree(is_cmake ? GENERATOR_CMAKE : GENERATOR_AUTOMAKE, tree, found, error);
}

bool generator_reads(const char *name)
{
    static const char *const names[] = {CMAKE_SOURCE, "configure.ac", "configure.in", "Makefile.am",
                                        NULL};
    return g_strv_contains(names, name);
}

bool generator_find(const char *folder, const char *name, BuildGenerator **found, GError **error)
{
    if (name)
        return generator_reads(name) ? from_source_named(folder, name, found, error)
                                     : from_makefile(folder, name, found, error);
    g_autofree char *tree = find_above(folder, CMAKE_CACHE);
    if (tree)
        return from_tree(GENERATOR_CMAKE, tree, found, error);
    g_autofree char *parent = g_path_get_dirname(folder);
    if (g_str_has_suffix(folder, "/.libs"))
        return from_makefile(parent, "Makefile", found, error);
    const char *source = has_file(folder, CMAKE_SOURCE) ? CMAKE_SOURCE : "Makefile.am";
    return !has_file(folder, source) || from_source_named(folder, source, found, error);
}

void generator_free(BuildGenerator *generator)
{
    g_free(generator->source);
    g_free(generator->tree);
    g_free(generator);
}

bool generator_has_configured(const BuildGenerator *generator)
{
    return has_file(generator->tree,
                    generator->kind == GENERATOR_CMAKE ? CMAKE_CACHE : "config.status");
}

bool generator_is_installed(const BuildGenerator *generator)
{
    if (generator->kind == GENERATOR_CMAKE)
        return true;
    g_autofree char *autoreconf = g_find_program_in_path("autoreconf");
    g_autofree char *automake = g_find_program_in_path("automake");
    return autoreconf && automake;
}

char *generator_variable(const BuildGenerator *generator, const char *name)
{
    g_autofree char *start = g_strconcat(name, " = ", NULL);
    return value_after(generator->tree, "Makefile", start);
}
