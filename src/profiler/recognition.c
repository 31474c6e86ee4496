#include "profiler/recognition.h"

static bool read_signature(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        {"libraries", config_words, offsetof(struct signature, libraries), false},
        {"imports", config_words, offsetof(struct signature, imports), false},
        {"defines", config_words, offsetof(struct signature, defines), false},
        {"sections", config_words, offsetof(struct signature, sections), false},
        {"strings", config_words, offsetof(struct signature, strings), false},
        {0},
    };
    return config_map(node, fields, target, error);
}

static bool read_silent_rules(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        {"when", read_signature, offsetof(struct silent_rule, when), false},
        {"unless", read_signature, offsetof(struct silent_rule, unless), false},
        {"reason", config_text, offsetof(struct silent_rule, reason), true},
        {"cure", config_text, offsetof(struct silent_rule, cure), true},
        {0},
    };
    return config_list(node, fields, sizeof(struct silent_rule), target, error);
}

bool recognition_read(const struct config_node *node, void *target, GError **error)
{
    static const struct config_field fields[] = {
        {"mention-only", config_boolean, offsetof(struct recognition, mention_only), false},
        {"hooks", read_signature, offsetof(struct recognition, hooks), false},
        {"runtime", read_signature, offsetof(struct recognition, runtime), false},
        {"silent", read_silent_rules, offsetof(struct recognition, silent), false},
        {0},
    };
    return config_map(node, fields, target, error);
}
