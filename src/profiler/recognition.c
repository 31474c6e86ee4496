#include "profiler/recognition.h"

static config_reader read_signature_list;

static bool read_places(const struct config_node *node, void *target, GError **error)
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

static bool read_weight(const struct config_node *node, void *target, GError **error)
{
    static const char *const weights[] = {"instrumented", "usable", "mentioned", NULL};
    const char *word;
    int weight = config_text(node, &word, error) ? config_choose(node, word, weights, error) : -1;
    if (weight >= 0)
        *(enum recognition_weight *)target = weight;
    return weight >= 0;
}

static bool read_patterns(const struct config_node *node, void *target, GError **error)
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
static bool read_texts(const struct config_node *node, void *target, GError **error)
{
    struct config_node list = *node, *item = (struct config_node *)node;
    if (node->kind == CONFIG_SCALAR) {
        list.kind = CONFIG_LIST;
        list.items = &item;
        list.count = 1;
    }
    return read_patterns(&list, target, error);
}

#define SIGNATURE(member) offsetof(struct signature, member), false

static const struct config_field signature_fields[] = {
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

static bool read_signature(const struct config_node *node, void *target, GError **error)
{
    return config_map(node, signature_fields, target, error);
}

static bool read_signature_list(const struct config_node *node, void *target, GError **error)
{
    return config_list(node, signature_fields, sizeof(struct signature), target, error);
}

// A sign that asks for no trace would hold for every file.
static bool read_signs(const struct config_node *node, void *target, GError **error)
{
    if (!read_signature_list(node, target, error))
        return false;
    struct signature **signs = *(struct signature ***)target;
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

static bool read_silent_rules(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        {"when", read_signature, offsetof(struct silent_rule, when), true},
        {"reason", config_text, offsetof(struct silent_rule, reason), true},
        {"cure", config_text, offsetof(struct silent_rule, cure), true},
        {0},
    };
    return config_list(node, fields, sizeof(struct silent_rule), target, error);
}

bool recognition_read(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        {"as", read_weight, offsetof(struct recognition, weight), false},
        {"signs", read_signs, offsetof(struct recognition, signs), false},
        {"silent", read_silent_rules, offsetof(struct recognition, silent), false},
        {"replaces", config_words, offsetof(struct recognition, replaces), false},
        {0},
    };
    return config_map(node, fields, target, error);
}
