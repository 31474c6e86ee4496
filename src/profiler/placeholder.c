#include "profiler/placeholder.h"

#include "profiler/config.h"

char *shell_word(const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%";
    return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

static const char *value_of(char *const *values, const char *name, size_t length)
{
    g_autofree char *key = g_strndup(name, length);
    return g_environ_getenv((char **)values, key);
}

// NULL if a placeholder has no value, unless it is for the shell, which may know the name.
static char *expand(const char *text, char *const *values, bool for_shell)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const char *start, *end;
    while ((start = strstr(text, "${")) && (end = strchr(start, '}'))) {
        const char *value = value_of(values, start + 2, end - start - 2);
        if (!value && !for_shell)
            return NULL;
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
            char *text = expand(*word, values, false);
            if (text)
                g_ptr_array_add(out, text);
        }
    }
}
