#include "definition/catalogue.h"

#include "common/error.h"
#include "common/paths.h"
#include "definition/schema.h"

static void add_folder(GTree *paths, const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    for (const char *entry; dir && (entry = g_dir_read_name(dir));) {
        const char *suffix = strrchr(entry, '.');
        if (*entry == '.' || !suffix ||
            (g_ascii_strcasecmp(suffix, ".yaml") != 0 && g_ascii_strcasecmp(suffix, ".yml") != 0))
            continue;
        g_autofree char *name = g_strndup(entry, suffix - entry);
        if (!g_tree_lookup(paths, name))
            g_tree_insert(paths, g_steal_pointer(&name), g_build_filename(absolute, entry, NULL));
    }
}

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return g_ascii_strcasecmp(a, b);
}

// Name -> absolute path, for every definition.
static GTree *find_definitions(void)
{
    GTree *paths = g_tree_new_full(compare_names, NULL, g_free, g_free);
    const char *search_path = g_getenv("PROFWRAP_PROFILER_PATH");
    g_auto(GStrv) folders = g_strsplit(search_path ? search_path : "", ":", -1);
    CONFIG_EACH (folder, folders)
        add_folder(paths, *folder);
    g_autofree char *own = g_build_filename(g_get_user_config_dir(), "profwrap", "profilers", NULL);
    add_folder(paths, own);
    g_autofree char *shipped = paths_data("profilers");
    add_folder(paths, shipped);
    return paths;
}

Definition *definition_load_file(const char *path, GError **error)
{
    ConfigFile *file = config_load(path, error);
    return file ? definition_read(file, path, error) : NULL;
}

Definition *definition_load(const char *name, GError **error)
{
    g_autoptr(GTree) paths = find_definitions();
    const char *path = g_tree_lookup(paths, name);
    if (path)
        return definition_load_file(path, error);
    g_autoptr(GString) known = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(paths); node; node = g_tree_node_next(node))
        g_string_append_printf(known, " %s", (const char *)g_tree_node_key(node));
    error_set(error, "no profiler is named \"%s\"; the names are:%s", name, known->str);
    return NULL;
}

GPtrArray *definition_load_all(GError **error)
{
    g_autoptr(GTree) paths = find_definitions();
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)definition_free);
    for (GTreeNode *node = g_tree_node_first(paths); node; node = g_tree_node_next(node)) {
        Definition *definition = definition_load_file(g_tree_node_value(node), error);
        if (!definition)
            return NULL;
        g_ptr_array_add(all, definition);
    }
    return g_steal_pointer(&all);
}
