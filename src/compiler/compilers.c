#include "compiler/compilers.h"

#include "common/paths.h"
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
        {"family", config_text, offsetof(CompilerRow, family), false},
        {"mpi", config_boolean, offsetof(CompilerRow, mpi), false},
        {0},
    };
    return config_list(node, fields, sizeof(CompilerRow), target, error);
}

Compilers *compilers_load(GError **error)
{
    static const ConfigField fields[] = {
        {"compilers", read_rows, offsetof(Compilers, rows), true},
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
    compilers->file = config_load(path, error);
    if (compilers->file && config_map(config_root(compilers->file), fields, compilers, error))
        return compilers;
    compilers_free(compilers);
    return NULL;
}

void compilers_free(Compilers *compilers)
{
    g_clear_pointer(&compilers->file, config_free);
    g_free(compilers);
}

const CompilerRow *compilers_find(const Compilers *compilers, const char *path)
{
    for (CompilerRow **row = compilers->rows; *row; row++)
        if (names_match((*row)->names, path))
            return *row;
    return NULL;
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
