#include "compiler/options.h"

#include <string.h>

#include "compiler/inputs.h"

typedef struct {
    const char *name; // with the signs that follow it
    size_t length;    // without them
    OptionMeaning meaning;
} OptionRow;

OptionTable *option_table_new(void)
{
    return g_array_new(false, false, sizeof(OptionRow));
}

bool option_table_read(const ConfigNode *node, void *target, GError **error)
{
    // In the order of OptionMeaning.
    static const char *const keys[OPTION_END + 1] = {
        "plain",     "query",         "preprocess",   "syntax",  "assembly", "object",
        "output",    "language",      "preprocessor", "library", "linker",   "linker-list",
        "host-list", "host-compiler", "shared",       "static",  "partial",  "strip",
        "no-libc",   "freestanding",  "lto",          "no-lto",  "level",    "offload",
        "target",    "end",
    };
    const char **names[G_N_ELEMENTS(keys)] = {0};
    ConfigField fields[G_N_ELEMENTS(keys) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        fields[i] = (ConfigField){keys[i], config_words, i * sizeof *names, false};
    if (!config_map(node, fields, (void *)names, error))
        return false;
    for (OptionMeaning meaning = 0; meaning <= OPTION_END; meaning++)
        CONFIG_EACH (name, names[meaning]) {
            OptionRow row = {*name, strcspn(*name, "+?*"), meaning};
            g_array_append_val(*(OptionTable **)target, row);
        }
    return true;
}

static bool has_sign(const OptionRow *row, char sign)
{
    return strchr(row->name + row->length, sign);
}

// The longest name that fits wins.
static const OptionRow *find_row(const OptionTable *table, const char *word)
{
    const OptionRow *found = NULL;
    for (unsigned i = 0; i < table->len; i++) {
        const OptionRow *row = &g_array_index(table, OptionRow, i);
        if (row->name[1] == word[1] && strncmp(word, row->name, row->length) == 0 &&
            (!word[row->length] || has_sign(row, '*')) && (!found || row->length >= found->length))
            found = row;
    }
    return found;
}

// An optional value is a keyword or a number, where a file would have a suffix.
static bool is_optional_value(const char *word)
{
    return word && g_ascii_isalnum(*word) && !strpbrk(word, "./");
}

Option option_read(const OptionTable *table, char *const *words)
{
    const OptionRow *row = option_starts(words[0]) ? find_row(table, words[0]) : NULL;
    if (!row)
        return (Option){OPTION_PLAIN, "", 1};
    const char *joined = words[0] + row->length;
    // To Intel's compilers, -xHost and -xcore-avx2 name processors.
    if (row->meaning == OPTION_LANGUAGE && *joined && !input_is_language(joined))
        return (Option){OPTION_PLAIN, "", 1};
    bool takes_next = has_sign(row, '!') || (!*joined && has_sign(row, '+')) ||
                      (has_sign(row, '?') && is_optional_value(words[1]));
    if (!takes_next)
        return (Option){row->meaning, joined, 1};
    return (Option){row->meaning, words[1], words[1] ? 2 : 1};
}

OptionMeaning option_of_linker(const char *word)
{
    static const struct {
        OptionMeaning meaning;
        const char *names[8];
    } kinds[] = {
        {OPTION_PARTIAL, {"-r", "-i", "-Ur", "--relocatable", "-relocatable"}},
        {OPTION_SHARED, {"-shared", "--shared", "-Bshareable"}},
        {OPTION_QUERY, {"--version", "-version", "--help"}},
        {OPTION_STRIP,
         {"-s", "-S", "-x", "--strip-all", "-strip-all", "--strip-debug", "--discard-all"}},
    };
    for (size_t i = 0; word && i < G_N_ELEMENTS(kinds); i++)
        if (g_strv_contains(kinds[i].names, word))
            return kinds[i].meaning;
    return OPTION_PLAIN;
}
