#include "compiler/dialect.h"

#include "common/paths.h"
#include "common/words.h"

static bool read_host(const ConfigNode *node, void *target, GError **error)
{
    static const ConfigField fields[] = {
        {"option", config_text, offsetof(HostRoute, option), true},
        {"linker-option", config_text, offsetof(HostRoute, linker_option), false},
        {"except", config_text, offsetof(HostRoute, except), true},
        {"compiler", config_text, offsetof(HostRoute, compiler), false},
        {0},
    };
    return config_map(node, fields, target, error);
}

bool dialect_load(Dialect *dialect, ConfigFile *owner, GError **error)
{
    static const ConfigField fields[] = {
        {"options", option_table_read, offsetof(Dialect, options), true},
        {"default-level", config_text, offsetof(Dialect, default_level), false},
        {"own-library", config_text, offsetof(Dialect, own_library), false},
        {"host", read_host, offsetof(Dialect, host), false},
        {0},
    };
    if (dialect->options)
        return true;
    dialect->options = config_keep(owner, option_table_new(), (GDestroyNotify)g_array_unref);
    CONFIG_EACH (name, dialect->files) {
        g_autofree char *relative = g_strdup_printf("options/%s.yaml", *name);
        g_autofree char *path = paths_data(relative);
        ConfigFile *file = config_load(path, error);
        if (!file)
            return false;
        config_keep(owner, file, (GDestroyNotify)config_free);
        if (!config_map(config_root(file), fields, dialect, error))
            return false;
    }
    return true;
}

// nvcc splits such a value at commas outside double quotes, takes one level of backslashes off, and
// hands the rest to a shell.
static void add_joined(GPtrArray *out, const char *option, const char *flag)
{
    g_autofree char *quoted = shell_word(flag);
    const char *quote = g_str_equal(quoted, flag) && !strchr(flag, ',') ? "" : "\"";
    GString *word = g_string_new(option);
    g_string_append(word, quote);
    for (; *flag; flag++)
        g_string_append_printf(word, "%s%c", strchr("$`", *flag) ? "\\\\" : "", *flag);
    g_ptr_array_add(out, g_string_free(g_string_append(word, quote), false));
}

// Returns the number of words that it took.
static unsigned route_flag(const Dialect *dialect, char **words, GPtrArray *out)
{
    const HostRoute *host = &dialect->host;
    Option option = option_read(dialect->options, words);
    bool joins = g_str_has_suffix(host->option, "=");
    if (host->linker_option && g_str_has_prefix(*words, "-Wl,")) {
        g_auto(GStrv) parts = g_strsplit(option.value, ",", -1);
        for (char **part = parts; *part; part++)
            add_joined(out, host->linker_option, *part);
    } else if (host->linker_option && g_str_equal(*words, "-Xlinker") && words[1]) {
        add_joined(out, host->linker_option, words[1]);
    } else if (host->linker_option && option.meaning == OPTION_LIBRARY && option.length == 1) {
        // nvcc would move it away from the linker's options around it.
        add_joined(out, host->linker_option, *words);
    } else if (g_regex_match_simple(host->except, *words, G_REGEX_RAW, 0) ||
               (!joins && option.length > 1)) { // -Xarch_host takes no option with a second word
        words_add_some(out, words, option.length);
    } else if (joins) {
        // The host's compiler knows more options with a second word than the table does.
        unsigned count = g_str_has_prefix(*words, "-X") && words[1] ? 2 : option.length;
        for (unsigned i = 0; i < count; i++)
            add_joined(out, host->option, words[i]);
        return count;
    } else {
        words_add(out, host->option, *words, NULL);
    }
    return option.length;
}

void dialect_route_to_host(const Dialect *dialect, GPtrArray *flags)
{
    g_ptr_array_add(flags, NULL);
    g_auto(GStrv) words = (GStrv)g_ptr_array_steal(flags, NULL);
    for (char **word = words; *word;)
        word += route_flag(dialect, word, flags);
}
