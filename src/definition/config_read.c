// Nodes to C values.
#include "definition/config.h"

static const char blanks[] = " \t\r\n";

static bool expect(const ConfigNode *node, unsigned kind, GError **error)
{
    static const char *const names[] = {"text", "a list", "a mapping (key: value)"};
    if (node->kind == kind)
        return true;
    bool empty = node->kind == CONFIG_SCALAR && !*node->text;
    return config_fail(node, error, "expected %s, found %s", names[kind],
                       empty ? "nothing" : names[node->kind]);
}

bool config_text(const ConfigNode *node, void *target, GError **error)
{
    if (!expect(node, CONFIG_SCALAR, error))
        return false;
    *(const char **)target = node->text;
    return *node->text || config_fail(node, error, "expected text, found nothing");
}

bool config_boolean(const ConfigNode *node, void *target, GError **error)
{
    static const char *const spellings[] = {"false", "true", "no", "yes"};
    for (size_t i = 0; node->kind == CONFIG_SCALAR && i < G_N_ELEMENTS(spellings); i++) {
        if (g_ascii_strcasecmp(node->text, spellings[i]) == 0) {
            *(bool *)target = i % 2;
            return true;
        }
    }
    return config_fail(node, error, "expected true or false");
}

bool config_pattern(const ConfigNode *node, void *target, GError **error)
{
    const char *text;
    if (!config_text(node, &text, error))
        return false;
    g_autoptr(GError) cause = NULL;
    GRegex *pattern = g_regex_new(text, G_REGEX_RAW, 0, &cause);
    if (!pattern)
        return config_fail(node, error, "bad pattern: %s", cause->message);
    *(GRegex **)target = config_keep(node->file, pattern, (GDestroyNotify)g_regex_unref);
    return true;
}

static const char **split_words(const ConfigNode *node)
{
    size_t length = strlen(node->text), most = 1;
    for (const char *blank = node->text; (blank = strpbrk(blank, blanks)); blank++)
        most++;
    const char **words = config_alloc(node->file, (most + 1) * sizeof *words), **next = words;
    char *rest = memcpy(config_alloc(node->file, length + 1), node->text, length);
    while ((*next = strtok_r(rest, blanks, &rest)))
        next++;
    return words;
}

bool config_words(const ConfigNode *node, void *target, GError **error)
{
    if (node->kind == CONFIG_MAP)
        return config_fail(node, error, "expected words or a list of them, found a mapping");
    if (node->kind == CONFIG_SCALAR) {
        *(const char ***)target = split_words(node);
        return true;
    }
    const char **words = config_alloc(node->file, (node->count + 1) * sizeof *words);
    for (size_t i = 0; i < node->count; i++)
        if (!config_text(node->items[i], &words[i], error))
            return false;
    *(const char ***)target = words;
    return true;
}

int config_choose(const ConfigNode *node, const char *word, const char *const *choices,
                  GError **error)
{
    for (int i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(word, choices[i]) == 0)
            return i;
    g_autofree char *known = g_strjoinv(", ", (char **)choices);
    g_autofree char *shown = g_strescape(word, NULL);
    config_fail(node, error, "unknown word \"%.80s\"; the words here are: %s", shown, known);
    return -1;
}

static bool unknown_key(const ConfigNode *key, const ConfigField *fields, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const ConfigField *field = fields; field->key; field++)
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", field->key);
    g_autofree char *shown = g_strescape(key->text, NULL);
    return config_fail(key, error, "unknown key \"%.80s\"; the keys here are: %s", shown,
                       known->str);
}

// Whether `key` is among the first `count` items of a mapping.
static bool has_key(const ConfigNode *map, size_t count, const char *key)
{
    for (size_t i = 0; i < count; i += 2)
        if (strcmp(map->items[i]->text, key) == 0)
            return true;
    return false;
}

bool config_map(const ConfigNode *node, const ConfigField *fields, void *object, GError **error)
{
    if (!expect(node, CONFIG_MAP, error))
        return false;
    for (size_t i = 0; i < node->count; i += 2) {
        const ConfigNode *key = node->items[i];
        if (!expect(key, CONFIG_SCALAR, error))
            return false;
        const ConfigField *field = fields;
        while (field->key && strcmp(field->key, key->text) != 0)
            field++;
        if (!field->key)
            return unknown_key(key, fields, error);
        if (has_key(node, i, key->text))
            return config_fail(key, error, "the key \"%s\" is given twice", key->text);
        if (!field->read(node->items[i + 1], (char *)object + field->offset, error))
            return false;
    }
    for (const ConfigField *field = fields; field->key; field++)
        if (field->required && !has_key(node, node->count, field->key))
            return config_fail(node, error, "the key \"%s\" is missing", field->key);
    return true;
}

bool config_list(const ConfigNode *node, const ConfigField *fields, size_t size, void *target,
                 GError **error)
{
    if (!expect(node, CONFIG_LIST, error))
        return false;
    void **objects = config_alloc(node->file, (node->count + 1) * sizeof *objects);
    for (size_t i = 0; i < node->count; i++) {
        objects[i] = config_alloc(node->file, size);
        if (!config_map(node->items[i], fields, objects[i], error))
            return false;
    }
    memcpy(target, &objects, sizeof objects);
    return true;
}
