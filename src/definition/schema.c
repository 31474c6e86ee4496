#include "definition/schema.h"

#include "definition/placeholder.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

// In the order of DefinitionFact.
static const char *const fact_names[] = {"c",       "c++",      "fortran", "compile", "link",
                                         "shared",  "static",   "lto",     "mpi",     "x86-64",
                                         "offload", "hookless", NULL};

static bool read_facts(const ConfigNode *node, void *target, GError **error)
{
    const char **words;
    if (!config_words(node, &words, error))
        return false;
    CONFIG_EACH (word, words) {
        int bit = config_choose(node, *word, fact_names, error);
        if (bit < 0)
            return false;
        *(unsigned *)target |= 1U << bit;
    }
    return true;
}

static bool read_environment(const ConfigNode *node, void *target, GError **error)
{
    if (!config_words(node, target, error))
        return false;
    CONFIG_EACH (word, *(const char ***)target) {
        size_t length = strspn(*word, NAME_CHARACTERS);
        if (!length || (*word)[length] != '=')
            return config_fail(node, error, "expected NAME=VALUE, found \"%s\"", *word);
    }
    return true;
}

static bool read_identifier(const ConfigNode *node, void *target, GError **error)
{
    return config_text(node, target, error) &&
           (!node->text[strspn(node->text, NAME_CHARACTERS)] ||
            config_fail(node, error, "expected a name of letters, digits and _"));
}

// clang-format off
#define CONDITION_FIELDS(type)                                                                     \
    {"when", read_facts, offsetof(type, condition.when), false},                                   \
    {"unless", read_facts, offsetof(type, condition.unless), false},                               \
    {"family", config_words, offsetof(type, condition.families), false},                           \
    {"argument", config_pattern, offsetof(type, condition.argument), false},                       \
    {"no-argument", config_pattern, offsetof(type, condition.no_argument), false}
// clang-format on

static bool read_build(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        CONDITION_FIELDS(BuildRule),
        {"compile", config_words, offsetof(BuildRule, compile), false},
        {"link", config_words, offsetof(BuildRule, link), false},
        {"libraries", config_words, offsetof(BuildRule, libraries), false},
        {"prefix", config_words, offsetof(BuildRule, prefix), false},
        {"compiler", config_words, offsetof(BuildRule, compiler), false},
        {"environment", read_environment, offsetof(BuildRule, environment), false},
        {"conflicts", config_words, offsetof(BuildRule, conflicts), false},
        {"plain-dependencies", config_boolean, offsetof(BuildRule, plain_dependencies), false},
        {"skip", config_text, offsetof(BuildRule, skip), false},
        {"last", config_boolean, offsetof(BuildRule, last), false},
        {0},
    };
    return config_list(node, fields, sizeof(BuildRule), target, error);
}

static bool read_queries(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        {"name", read_identifier, offsetof(InstallQuery, name), true},
        {"command", config_words, offsetof(InstallQuery, command), true},
        {"default", config_text, offsetof(InstallQuery, fallback), false},
        {0},
    };
    return config_list(node, fields, sizeof(InstallQuery), target, error);
}

static bool read_install(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        {"tool", config_words, offsetof(InstallRecipe, programs), false},
        {"library", config_words, offsetof(InstallRecipe, libraries), false},
        {"header", config_words, offsetof(InstallRecipe, headers), false},
        {"file", config_words, offsetof(InstallRecipe, files), false},
        {"mpi-library", config_words, offsetof(InstallRecipe, mpi_libraries), false},
        {"reader", config_words, offsetof(InstallRecipe, readers), false},
        {"below", config_words, offsetof(InstallRecipe, below), false},
        {"variables", config_words, offsetof(InstallRecipe, variables), false},
        {"pkg-config", config_words, offsetof(InstallRecipe, pkg_config), false},
        {"pip", config_words, offsetof(InstallRecipe, pip), false},
        {"queries", read_queries, offsetof(InstallRecipe, queries), false},
        {0},
    };
    return config_map(node, fields, target, error);
}

static bool read_measure(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        CONDITION_FIELDS(MeasureRule),
        {"environment", read_environment, offsetof(MeasureRule, environment), false},
        {"launcher", config_words, offsetof(MeasureRule, launcher), false},
        {"read", config_text, offsetof(MeasureRule, read), false},
        {"note", config_text, offsetof(MeasureRule, note), false},
        {0},
    };
    return config_list(node, fields, sizeof(MeasureRule), target, error);
}

static bool read_result(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        {"files", config_words, offsetof(ResultRecipe, files), true},
        {"read", config_text, offsetof(ResultRecipe, read), true},
        {0},
    };
    return config_map(node, fields, target, error);
}

static bool read_backend(const ConfigNode *node, void *target, GError **error)
{
    static const char *const backends[] = {"builtin", "scorep", "dlio", "tau", "caliper", NULL};
    const char *word;
    int choice = config_text(node, &word, error) ? config_choose(node, word, backends, error) : -1;
    if (choice >= 0)
        *(const char **)target = backends[choice];
    return choice >= 0;
}

static bool read_annotations(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        {"calls", read_backend, offsetof(AnnotationSupport, backend), false},
        {"headers", config_words, offsetof(AnnotationSupport, headers), false},
        {0},
    };
    return config_map(node, fields, target, error);
}

Definition *definition_read(ConfigFile *file, const char *path, GError **error)
{
    static const ConfigField fields[] = {
        {"title", config_text, offsetof(Definition, title), true},
        {"summary", config_text, offsetof(Definition, summary), false},
        {"get", config_text, offsetof(Definition, get), false},
        {"annotations", read_annotations, offsetof(Definition, annotations), false},
        {"recognise", recognition_read, offsetof(Definition, recognition), false},
        {"install", read_install, offsetof(Definition, install), false},
        {"build", read_build, offsetof(Definition, build), false},
        {"measure", read_measure, offsetof(Definition, measure), false},
        {"result", read_result, offsetof(Definition, result), false},
        {0},
    };
    g_autoptr(Definition) definition = config_alloc(file, sizeof *definition);
    char *name = config_keep(file, g_path_get_basename(path), g_free);
    char *suffix = strrchr(name, '.');
    if (suffix)
        *suffix = '\0';
    definition->file = file;
    definition->name = name;
    definition->path = config_keep(file, g_strdup(path), g_free);
    if (!config_map(config_root(file), fields, definition, error) ||
        !placeholder_check(definition, error))
        return NULL;
    return g_steal_pointer(&definition);
}
