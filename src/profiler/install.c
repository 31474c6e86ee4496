#include "profiler/install.h"

#include "common/error.h"
#include "common/paths.h"
#include "profiler/placeholder.h"

#include <glob.h>

// Where an install keeps each of its parts, as patterns below its prefix. TAU has a folder per
// architecture, and Debian one per triplet.
static const char *const tool_dirs[] = {"bin", "*/bin", NULL};
static const char *const library_dirs[] = {"lib64", "lib", "lib/*-linux-gnu*", NULL};
static const char *const header_dirs[] = {"include", NULL};
static const char *const file_dirs[] = {".", NULL};

struct search {
    const struct install_recipe *recipe;
    GString *places; // where it has looked, for the message
    GStrv found;
};

// Appends to `matches` what exists of FOLDER/PATTERN, where only PATTERN has wildcards.
static void find_paths(GPtrArray *matches, const char *folder, const char *pattern)
{
    g_autoptr(GString) full = g_string_new(NULL);
    for (const char *c = folder; *c; c++)
        g_string_append_printf(full, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    g_string_append_printf(full, "/%s", pattern);
    glob_t found;
    if (glob(full->str, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(matches, g_canonicalize_filename(found.gl_pathv[i], NULL));
    globfree(&found);
}

// The first of `names`, each between `before` and `after`, that is in one of `dirs`.
static char *find_part(const char *prefix, const char *const *dirs, const char *before,
                       const char *const *names, const char *after, const char **name_found)
{
    g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func(g_free);
    CONFIG_EACH (name, names) {
        CONFIG_EACH (dir, dirs) {
            g_autofree char *pattern = g_strconcat(*dir, "/", before, *name, after, NULL);
            find_paths(matches, prefix, pattern);
            if (matches->len) {
                *name_found = *name;
                return g_ptr_array_steal_index(matches, 0);
            }
        }
    }
    return NULL;
}

static void set_value(GStrv *values, const char *name, const char *value)
{
    *values = g_environ_setenv(*values, name, value, true);
}

static void set_folder(GStrv *values, const char *name, const char *file)
{
    g_autofree char *folder = g_path_get_dirname(file);
    set_value(values, name, folder);
}

// Returns the first part that `prefix` lacks, or NULL with search->found set.
static char *examine(struct search *search, const char *prefix)
{
    const struct install_recipe *recipe = search->recipe;
    const char *name, *library_name;
    g_autofree char *tool = find_part(prefix, tool_dirs, "", recipe->programs, "", &name);
    if (recipe->programs && !tool)
        return g_strconcat("bin/", recipe->programs[0], NULL);
    g_autofree char *library =
        find_part(prefix, library_dirs, "lib", recipe->libraries, ".so", &library_name);
    if (!library)
        library = find_part(prefix, library_dirs, "lib", recipe->libraries, ".a", &library_name);
    if (recipe->libraries && !library)
        return g_strconcat("lib", recipe->libraries[0], ".so in lib or lib64", NULL);
    g_autofree char *header = find_part(prefix, header_dirs, "", recipe->headers, "", &name);
    if (recipe->headers && !header)
        return g_strconcat("include/", recipe->headers[0], NULL);
    g_autofree char *file = find_part(prefix, file_dirs, "", recipe->files, "", &name);
    if (recipe->files && !file)
        return g_strdup(recipe->files[0]);

    GStrv *values = &search->found;
    set_value(values, "prefix", prefix);
    if (tool) {
        set_value(values, "tool", tool);
        set_folder(values, "bindir", tool);
    }
    if (library) {
        set_value(values, "library", library_name);
        set_folder(values, "libdir", library);
    }
    if (header) {
        g_autofree char *folder = g_build_filename(prefix, "include", NULL);
        set_value(values, "includedir", folder);
    }
    if (file)
        set_value(values, "file", file);
    return NULL;
}

// `path` is a prefix, or something inside one such as its lib folder or its tool.
static bool try_place(struct search *search, const char *label, const char *path)
{
    g_autofree char *prefix = g_canonicalize_filename(path, NULL);
    g_autofree char *lacking = examine(search, prefix);
    if (lacking)
        g_string_append_printf(search->places, "\n  %s%s%s: no %s", label, *label ? " " : "",
                               prefix, lacking);
    return !lacking;
}

static bool try_variables(struct search *search)
{
    CONFIG_EACH (variable, search->recipe->variables) {
        const char *value = g_getenv(*variable);
        g_autofree char *label = g_strconcat("$", *variable, NULL);
        if (!value || !*value)
            g_string_append_printf(search->places, "\n  %s: not set", label);
        else if (try_place(search, label, value))
            return true;
    }
    return false;
}

static GStrv find_values(const profiler *definition, const char *dir, GError **error)
{
    const struct install_recipe *recipe = &definition->install;
    g_autoptr(GString) places = g_string_new(NULL);
    struct search search = {recipe, places, g_new0(char *, 1)};
    if (!recipe->programs && !recipe->libraries && !recipe->headers && !recipe->files)
        return search.found;
    if (dir ? try_place(&search, "--profiler-dir", dir)
            : try_variables(&search) || try_place(&search, "", "/usr/local") ||
                  try_place(&search, "", "/usr"))
        return search.found;
    g_strfreev(search.found);
    error_set(error, "%s is not installed. Looked in:%s", definition->title, places->str);
    return NULL;
}

GStrv profiler_find_install(const profiler *definition, const char *dir, GError **error)
{
    if (!definition->build) {
        error_set(error, "%s is only recognised, by prof-check; it cannot instrument a build",
                  definition->title);
        return NULL;
    }
    GStrv values = find_values(definition, dir, error);
    if (values) {
        g_autofree char *annotations = paths_data("include");
        set_value(&values, "annotations", annotations);
    }
    return values;
}

char *profiler_list(GError **error)
{
    g_autoptr(GPtrArray) all = profiler_load_all(error);
    if (!all)
        return NULL;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const profiler *definition = all->pdata[i];
        g_string_append_printf(text, "%-12s %s\n", definition->name, definition->title);
    }
    return g_string_free(text, false);
}
