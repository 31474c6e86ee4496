// The keys of a definition.
#include "profiler/profiler.h"

#include "profiler/placeholder.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

// In the order of enum profiler_fact.
static const char *const fact_names[] = {"c",      "c++", "fortran", "compile", "link", "shared",
                                         "static", "lto", "mpi",     "x86-64",  NULL};

static bool read_facts(const struct config_node *node, void *target, GError **error)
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

static bool read_environment(const struct config_node *node, void *target, GError **error)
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

static bool read_identifier(const struct config_node *node, void *target, GError **error)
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

static bool read_build(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        CONDITION_FIELDS(struct build_rule),
        {"compile", config_words, offsetof(struct build_rule, compile), false},
        {"link", config_words, offsetof(struct build_rule, link), false},
        {"libraries", config_words, offsetof(struct build_rule, libraries), false},
        {"prefix", config_words, offsetof(struct build_rule, prefix), false},
        {"compiler", config_words, offsetof(struct build_rule, compiler), false},
        {"environment", read_environment, offsetof(struct build_rule, environment), false},
        {"conflicts", config_words, offsetof(struct build_rule, conflicts), false},
        {"plain-dependencies", config_boolean, offsetof(struct build_rule, plain_dependencies),
         false},
        {"skip", config_text, offsetof(struct build_rule, skip), false},
        {"last", config_boolean, offsetof(struct build_rule, last), false},
        {0},
    };
    return config_list(node, fields, sizeof(struct build_rule), target, error);
}

static bool read_queries(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        {"name", read_identifier, offsetof(struct install_query, name), true},
        {"command", config_words, offsetof(struct install_query, command), true},
        {"default", config_text, offsetof(struct install_query, fallback), false},
        {0},
    };
    return config_list(node, fields, sizeof(struct install_query), target, error);
}

static bool read_install(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        {"tool", config_words, offsetof(struct install_recipe, programs), false},
        {"library", config_words, offsetof(struct install_recipe, libraries), false},
        {"header", config_words, offsetof(struct install_recipe, headers), false},
        {"file", config_words, offsetof(struct install_recipe, files), false},
        {"mpi-library", config_words, offsetof(struct install_recipe, mpi_libraries), false},
        {"reader", config_words, offsetof(struct install_recipe, readers), false},
        {"below", config_words, offsetof(struct install_recipe, below), false},
        {"variables", config_words, offsetof(struct install_recipe, variables), false},
        {"pkg-config", config_words, offsetof(struct install_recipe, pkg_config), false},
        {"pip", config_words, offsetof(struct install_recipe, pip), false},
        {"queries", read_queries, offsetof(struct install_recipe, queries), false},
        {0},
    };
    return config_map(node, fields, target, error);
}

static bool read_measure(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        CONDITION_FIELDS(struct measure_rule),
        {"environment", read_environment, offsetof(struct measure_rule, environment), false},
        {"launcher", config_words, offsetof(struct measure_rule, launcher), false},
        {"read", config_text, offsetof(struct measure_rule, read), false},
        {"note", config_text, offsetof(struct measure_rule, note), false},
        {0},
    };
    return config_list(node, fields, sizeof(struct measure_rule), target, error);
}

static bool read_backend(const struct config_node *node, void *target, GError **error)
{
    static const char *const backends[] = {"builtin", "scorep", "dlio", "tau", "caliper", NULL};
    const char *word;
    int choice = config_text(node, &word, error) ? config_choose(node, word, backends, error) : -1;
    if (choice >= 0)
        *(const char **)target = backends[choice];
    return choice >= 0;
}

static bool read_annotations(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        {"calls", read_backend, offsetof(struct annotation_support, backend), false},
        {"headers", config_words, offsetof(struct annotation_support, headers), false},
        {0},
    };
    return config_map(node, fields, target, error);
}

profiler *profiler_read(config_file *file, const char *path, GError **error)
{
    static const struct config_field fields[] = {
        {"title", config_text, offsetof(profiler, title), true},
        {"summary", config_text, offsetof(profiler, summary), false},
        {"get", config_text, offsetof(profiler, get), false},
        {"annotations", read_annotations, offsetof(profiler, annotations), false},
        {"recognise", recognition_read, offsetof(profiler, recognition), false},
        {"install", read_install, offsetof(profiler, install), false},
        {"build", read_build, offsetof(profiler, build), false},
        {"measure", read_measure, offsetof(profiler, measure), false},
        {0},
    };
    g_autoptr(profiler) definition = config_alloc(file, sizeof *definition);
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

void profiler_free(profiler *definition)
{
    config_free(definition->file);
}
