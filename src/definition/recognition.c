#include "definition/recognition.h"

static ConfigReader read_signature_list;

static bool read_places(const ConfigNode *node, void *target, GError **error)
{
    static const char *const places[] = {"object", "library", "program", NULL};
    const char **words;
    if (!config_words(node, &words, error))
        return false;
    CONFIG_EACH (word, words) {
        int place = config_choose(node, *word, places, error);
        if (place < 0)
            return false;
        *(unsigned *)target |= 1u << place;
    }
    return true;
}

static bool read_weight(const ConfigNode *node, void *target, GError **error)
{
    static const char *const weights[] = {"instrumented", "usable", "mentioned", NULL};
    const char *word;
    int weight = config_text(node, &word, error) ? config_choose(node, word, weights, error) : -1;
    if (weight >= 0)
        *(RecognitionWeight *)target = weight;
    return weight >= 0;
}

static bool read_patterns(const ConfigNode *node, void *target, GError **error)
{
    if (!config_words(node, target, error))
        return false;
    const char **patterns = *(const char ***)target;
    CONFIG_EACH (pattern, patterns) {
        const char *bracket = strrchr(*pattern, '[');
        if (bracket && !strchr(bracket, ']'))
            return config_fail(node, error, "bad pattern: a [ has no ]");
    }
    return *patterns || config_fail(node, error, "expected a pattern, found nothing");
}

// A text may hold blanks, so it is not split into words.
static bool read_texts(const ConfigNode *node, void *target, GError **error)
{
    ConfigNode list = *node, *item = (ConfigNode *)node;
    if (node->kind == CONFIG_SCALAR) {
        list.kind = CONFIG_LIST;
        list.items = &item;
        list.count = 1;
    }
    return read_patterns(&list, target, error);
}

#define SIGNATURE(member) offsetof(Signature, member), false

static const ConfigField signature_fields[] = {
    {"in", read_places, SIGNATURE(places)},
    {"static", config_boolean, SIGNATURE(is_static)},
    {"stripped", config_boolean, SIGNATURE(is_stripped)},
    {"marked", config_boolean, SIGNATURE(is_marked)},
    {"needs", read_patterns, SIGNATURE(patterns[TRACE_NEEDS])},
    {"after", read_patterns, SIGNATURE(after)},
    {"calls", read_patterns, SIGNATURE(patterns[TRACE_CALLS])},
    {"defines", read_patterns, SIGNATURE(patterns[TRACE_DEFINES])},
    {"stub", read_patterns, SIGNATURE(patterns[TRACE_STUB])},
    {"section", read_patterns, SIGNATURE(patterns[TRACE_SECTION])},
    {"option", read_patterns, SIGNATURE(patterns[TRACE_OPTION])},
    {"text", read_texts, SIGNATURE(patterns[TRACE_TEXT])},
    {"with", read_signature_list, SIGNATURE(with)},
    {"unless", read_signature_list, SIGNATURE(unless)},
    {"means", config_text, SIGNATURE(means)},
    {0},
};

static bool read_signature(const ConfigNode *node, void *target, GError **error)
{
    return config_map(node, signature_fields, target, error);
}

static bool read_signature_list(const ConfigNode *node, void *target, GError **error)
{
    return config_list(node, signature_fields, sizeof(Signature), target, error);
}

// A sign that asks for no trace would hold for every file.
static bool read_signs(const ConfigNode *node, void *target, GError **error)
{
    if (!read_signature_list(node, target, error))
        return false;
    Signature **signs = *(Signature ***)target;
    for (size_t i = 0; signs[i]; i++) {
        bool has_trace = false;
        for (int kind = 0; kind < TRACE_KINDS; kind++)
            has_trace |= signs[i]->patterns[kind] != NULL;
        if (!has_trace)
            return config_fail(node->items[i], error,
                               "a sign needs one of: needs, calls, defines, stub, section, "
                               "option, text");
    }
    return true;
}

static bool read_silent_rules(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        {"when", read_signature, offsetof(SilentRule, when), true},
        {"reason", config_text, offsetof(SilentRule, reason), true},
        {"cure", config_text, offsetof(SilentRule, cure), true},
        {0},
    };
    return config_list(node, fields, sizeof(SilentRule), target, error);
}

bool recognition_read(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        {"as", read_weight, offsetof(Recognition, weight), false},
        {"signs", read_signs, offsetof(Recognition, signs), false},
        {"silent", read_silent_rules, offsetof(Recognition, silent), false},
        {"replaces", config_words, offsetof(Recognition, replaces), false},
        {0},
    };
    return config_map(node, fields, target, error);
}
