#include "definition/placeholder.h"

#include "common/words.h"

static const char *value_of(char *const *values, const char *name, size_t length)
{
    g_autofree char *key = g_strndup(name, length);
    return g_environ_getenv((char **)values, key);
}

// An unknown ${name} is left as it is, since it may be a shell variable.
static char *expand(const char *text, char *const *values, bool for_shell)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const char *start, *end;
    while ((start = strstr(text, "${")) && (end = strchr(start, '}'))) {
        const char *value = value_of(values, start + 2, end - start - 2);
        g_string_append_len(out, text, (value ? start : end + 1) - text);
        if (value) {
            g_autofree char *quoted = for_shell ? shell_word(value) : NULL;
            g_string_append(out, quoted ? quoted : value);
        }
        text = end + 1;
    }
    return g_strconcat(out->str, text, NULL);
}

char *placeholder_expand_shell(const char *command, char *const *values)
{
    return expand(command, values, true);
}

void placeholder_expand_words(GPtrArray *out, const char *const *words, char *const *values)
{
    CONFIG_EACH (word, words) {
        if (g_str_has_prefix(*word, "$(") && g_str_has_suffix(*word, ")")) {
            const char *answer = value_of(values, *word + 2, strlen(*word) - 3);
            g_auto(GStrv) parts = NULL;
            if (answer && g_shell_parse_argv(answer, NULL, &parts, NULL))
                CONFIG_EACH (part, parts)
                    g_ptr_array_add(out, g_strdup(*part));
        } else {
            g_ptr_array_add(out, expand(*word, values, false));
        }
    }
}

static bool has_value(const Definition *definition, const char *name, bool measuring)
{
    const InstallRecipe *recipe = &definition->install;
    const struct {
        const char *name;
        bool given;
    } known[] = {
        {"prefix", definition_needs_install(definition)},
        {"tool", recipe->programs},
        {"bindir", recipe->programs},
        {"library", recipe->libraries},
        {"libdir", recipe->libraries},
        {"includedir", recipe->headers},
        {"file", recipe->files},
        {"reader", recipe->readers},
        {"program", measuring},
        {"name", measuring},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (known[i].given && strcmp(known[i].name, name) == 0)
            return true;
    CONFIG_EACH (query, recipe->queries)
        if (strcmp((*query)->name, name) == 0)
            return true;
    return false;
}

static bool check_text(const Definition *definition, const ConfigNode *node, bool measuring,
                       GError **error)
{
    for (const char *sign = node->text; (sign = strchr(sign, '$')); sign++) {
        if (sign[1] != '{' && sign[1] != '(')
            continue;
        g_autofree char *name = g_strndup(sign + 2, strcspn(sign + 2, sign[1] == '{' ? "}" : ")"));
        if (!has_value(definition, name, measuring))
            return config_fail(node, error, "the placeholder \"%.80s\" has no value here", name);
    }
    return true;
}

// `key` is the innermost key above the node.
static bool check_node(const Definition *definition, const ConfigNode *node, const char *key,
                       bool measuring, GError **error)
{
    static const char *const expanded[] = {"command",     "compile",  "compiler",  "conflicts",
                                           "environment", "launcher", "libraries", "link",
                                           "prefix",      NULL};
    if (node->kind == CONFIG_SCALAR)
        return !strchr(node->text, '$') || !g_strv_contains(expanded, key) ||
               check_text(definition, node, measuring, error);
    bool is_map = node->kind == CONFIG_MAP;
    for (size_t i = is_map; i < node->count; i += 1 + is_map) {
        const char *inner = is_map ? node->items[i - 1]->text : key;
        if (!check_node(definition, node->items[i], inner,
                        measuring || strcmp(inner, "measure") == 0, error))
            return false;
    }
    return true;
}

bool placeholder_check(const Definition *definition, GError **error)
{
    return check_node(definition, config_root(definition->file), "", false, error);
}
