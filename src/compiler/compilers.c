#include "compiler/compilers.h"

#include "common/cli.h"
#include "common/files.h"
#include "common/paths.h"
#include "compiler/inside.h"
#include "compiler/names.h"

static bool read_language(const ConfigNode *node, void *target, GError **error)
{
    const char *name;
    if (!config_text(node, &name, error))
        return false;
    unsigned *language = target;
    *language = g_str_equal(name, "c")         ? FACT_C
                : g_str_equal(name, "c++")     ? FACT_CXX
                : g_str_equal(name, "fortran") ? FACT_FORTRAN
                                               : 0;
    return *language || config_fail(node, error, "the language must be c, c++ or fortran");
}

static bool read_rows(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        {"names", config_text, offsetof(CompilerRow, names), true},
        {"language", read_language, offsetof(CompilerRow, language), true},
        {"dialect", config_text, offsetof(CompilerRow, dialect), false},
        {"offloads", config_boolean, offsetof(CompilerRow, offloads), false},
        {"mpi", config_boolean, offsetof(CompilerRow, mpi), false},
        {0},
    };
    return config_list(node, fields, sizeof(CompilerRow), target, error);
}

static bool read_dialects(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        {"name", config_text, offsetof(Dialect, name), true},
        {"options", config_words, offsetof(Dialect, files), true},
        {"family", config_text, offsetof(Dialect, family), false},
        {"banner", config_text, offsetof(Dialect, banner), true},
        {0},
    };
    return config_list(node, fields, sizeof(Dialect), target, error);
}

Compilers *compilers_load(GError **error)
{
    static const ConfigField fields[] = {
        {"compilers", read_rows, offsetof(Compilers, rows), true},
        {"dialects", read_dialects, offsetof(Compilers, dialects), true},
        {"launchers", config_text, offsetof(Compilers, launchers), true},
        {"linkers", config_text, offsetof(Compilers, linkers), true},
        {"strippers", config_text, offsetof(Compilers, strippers), true},
        {"build-tools", config_text, offsetof(Compilers, build_tools), true},
        {"content-tools", config_text, offsetof(Compilers, content_tools), true},
        {"configurers", config_text, offsetof(Compilers, configurers), true},
        {"variables", config_words, offsetof(Compilers, variables), true},
        {"probes", config_pattern, offsetof(Compilers, probes), true},
        {0},
    };
    g_autofree char *path = paths_data("compilers.yaml");
    Compilers *compilers = g_new0(Compilers, 1);
    compilers->asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    compilers->file = config_load(path, error);
    if (compilers->file && config_map(config_root(compilers->file), fields, compilers, error))
        return compilers;
    compilers_free(compilers);
    return NULL;
}

void compilers_free(Compilers *compilers)
{
    g_clear_pointer(&compilers->file, config_free);
    g_hash_table_unref(compilers->asked);
    g_free(compilers);
}

const CompilerRow *compilers_find(const Compilers *compilers, const char *path)
{
    for (CompilerRow **row = compilers->rows; *row; row++)
        if (names_match((*row)->names, path))
            return *row;
    return NULL;
}

void compilers_add_identity(const Compilers *compilers, GString *key, const char *path)
{
    g_autofree char *found = g_find_program_in_path(path);
    files_add_identity(key, found ? found : "");
    CONFIG_EACH (variable, compilers->variables)
        g_string_append_printf(key, "\n%s", g_getenv(*variable) ? g_getenv(*variable) : "");
}

char *compilers_ask(const char *path, const char *option)
{
    const char *argv[] = {path, option, NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), WRAP_INSIDE, "1", true);
    g_autofree char *output = NULL, *complaint = NULL;
    g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                 &complaint, NULL, NULL);
    return g_strconcat(output ? output : "", complaint, NULL);
}

static char *ask_for_dialect(const Compilers *compilers, const char *path)
{
    g_autoptr(GString) key = g_string_new(PACKAGE_VERSION " ");
    compilers_add_identity(compilers, g_string_append(key, path), path);
    g_autofree char *file = files_cache_entry("dialects", key->str), *name = NULL;
    if (file && g_file_get_contents(file, &name, NULL, NULL) && *name)
        return g_steal_pointer(&name);
    g_autofree char *banner = compilers_ask(path, "--version");
    Dialect **dialect = compilers->dialects;
    while (dialect[1] && !g_regex_match_simple((*dialect)->banner, banner, G_REGEX_RAW, 0))
        dialect++;
    if (file)
        files_write_private(file, (*dialect)->name, strlen((*dialect)->name), NULL);
    return g_strdup((*dialect)->name);
}

const Dialect *compilers_dialect(const Compilers *compilers, const CompilerRow *row,
                                 const char *path)
{
    if (!row->dialect && !g_hash_table_contains(compilers->asked, path))
        g_hash_table_insert(compilers->asked, g_strdup(path), ask_for_dialect(compilers, path));
    const char *name = row->dialect ? row->dialect : g_hash_table_lookup(compilers->asked, path);
    Dialect **dialect = compilers->dialects;
    while (dialect[1] && !g_str_equal((*dialect)->name, name))
        dialect++;
    g_autoptr(GError) error = NULL;
    if (!dialect_load(*dialect, compilers->file, &error))
        cli_fail("%s", error->message);
    return *dialect;
}

char *compilers_intercepted_names(const Compilers *compilers)
{
    GString *names = g_string_new(NULL);
    for (CompilerRow **row = compilers->rows; *row; row++)
        g_string_append_printf(names, "%s ", (*row)->names);
    g_string_append_printf(names, "%s %s %s", compilers->launchers, compilers->linkers,
                           compilers->strippers);
    return g_string_free(names, false);
}
