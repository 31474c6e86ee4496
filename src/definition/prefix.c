#include "definition/prefix.h"

#include "common/words.h"

#include <glob.h>

// Debian keeps libraries in a folder per architecture.
#ifdef __x86_64__
#define TRIPLET_DIR "lib/x86_64-linux-*"
#else
#define TRIPLET_DIR "lib/*-linux-*"
#endif

// Where an install keeps each of its parts, as patterns below its prefix.
static const char *const tool_dirs[] = {"bin", ".", NULL};
static const char *const library_dirs[] = {"lib64", "lib", TRIPLET_DIR, ".", NULL};
static const char *const header_dirs[] = {"include", NULL};
static const char *const file_dirs[] = {".", NULL};

static char *parent_of(char *path)
{
    g_autofree char *child = path;
    return g_path_get_dirname(child);
}

char *prefix_of(const char *path)
{
    static const char *const inner[] = {"bin", "lib", "lib64", "include", NULL};
    char *prefix = g_canonicalize_filename(path, NULL);
    if (g_file_test(prefix, G_FILE_TEST_IS_REGULAR))
        prefix = parent_of(prefix);
    if (g_pattern_match_simple("*/" TRIPLET_DIR, prefix))
        prefix = parent_of(prefix);
    return g_strv_contains(inner, strrchr(prefix, '/') + 1) ? parent_of(prefix) : prefix;
}

GStrv prefix_glob(const char *folder, const char *pattern)
{
    g_autoptr(GString) full = g_string_new(NULL);
    for (const char *c = folder; *c; c++)
        g_string_append_printf(full, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    g_string_append_printf(full, "/%s", pattern);
    glob_t found = {0};
    glob(full->str, 0, NULL, &found);
    GPtrArray *paths = words_new();
    for (size_t i = 0; i < found.gl_pathc; i++)
        g_ptr_array_add(paths, g_canonicalize_filename(found.gl_pathv[i], NULL));
    globfree(&found);
    return words_end(paths);
}

// The first of `names`, each between `before` and `after`, that is a file in one of `dirs`.
static char *find_part(const char *prefix, const char *const *dirs, const char *before,
                       const char *const *names, const char *after)
{
    CONFIG_EACH (name, names) {
        CONFIG_EACH (dir, dirs) {
            g_autofree char *pattern = g_strconcat(*dir, "/", before, *name, after, NULL);
            g_auto(GStrv) paths = prefix_glob(prefix, pattern);
            CONFIG_EACH (path, paths)
                if (g_file_test(*path, G_FILE_TEST_IS_REGULAR))
                    return g_strdup(*path);
        }
    }
    return NULL;
}

// Takes over `value`.
static void set_value(GStrv *values, const char *name, char *value)
{
    *values = g_environ_setenv(*values, name, value, true);
    g_free(value);
}

GStrv prefix_examine(const InstallRecipe *recipe, const char *prefix, char **lacking)
{
    g_autofree char *tool = find_part(prefix, tool_dirs, "", recipe->programs, "");
    g_autofree char *header = find_part(prefix, header_dirs, "", recipe->headers, "");
    g_autofree char *file = find_part(prefix, file_dirs, "", recipe->files, "");
    g_autofree char *library = find_part(prefix, library_dirs, "lib", recipe->libraries, ".so");
    if (!library)
        library = find_part(prefix, library_dirs, "lib", recipe->libraries, ".a");
    *lacking = NULL;
    if (recipe->programs && !tool)
        *lacking = g_strconcat("bin/", recipe->programs[0], NULL);
    else if (recipe->libraries && !library)
        *lacking = g_strconcat("lib", recipe->libraries[0], ".so in lib or lib64", NULL);
    else if (recipe->headers && !header)
        *lacking = g_strconcat("include/", recipe->headers[0], NULL);
    else if (recipe->files && !file)
        *lacking = g_strdup(recipe->files[0]);
    if (*lacking)
        return NULL;

    GStrv values = NULL;
    set_value(&values, "prefix", g_strdup(prefix));
    if (tool) {
        set_value(&values, "tool", g_strdup(tool));
        set_value(&values, "bindir", g_path_get_dirname(tool));
    }
    if (library) {
        const char *name = strrchr(library, '/') + strlen("/lib");
        set_value(&values, "library", g_strndup(name, strrchr(name, '.') - name));
        set_value(&values, "libdir", g_path_get_dirname(library));
    }
    if (header)
        set_value(&values, "includedir", g_build_filename(prefix, "include", NULL));
    if (file)
        set_value(&values, "file", g_strdup(file));
    const char **for_mpi = recipe->mpi_libraries ? recipe->mpi_libraries : recipe->libraries;
    char *mpi_library = find_part(prefix, library_dirs, "lib", for_mpi, ".so");
    if (mpi_library)
        set_value(&values, "mpi-library", mpi_library);
    return values;
}
