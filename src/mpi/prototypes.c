#include "mpi/prototypes.h"

#include <stdbool.h>
#include <string.h>

static void prototype_free(void *data)
{
    Prototype *prototype = data;
    g_free(prototype->name);
    g_free(prototype->result);
    g_ptr_array_unref(prototype->parameters);
    g_free(prototype);
}

static GRegex *pattern_new(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
}

static char *without(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = pattern_new(pattern);
    char *rest = g_regex_replace_literal(regex, text, -1, 0, " ", 0, NULL);
    return rest ? rest : g_strdup(text);
}

// Splits at the commas outside parentheses.
static void add_parameters(GPtrArray *types, const char *list, const GRegex *named)
{
    int depth = 0;
    for (const char *start = list, *at = list;; at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at && (*at != ',' || depth > 0))
            continue;
        g_autofree char *parameter = g_strstrip(g_strndup(start, at - start));
        char *type = g_regex_replace(named, parameter, -1, 0, "\\1", 0, NULL);
        if (type && *type && !g_str_equal(type, "void") && !g_str_equal(type, "..."))
            g_ptr_array_add(types, g_strstrip(g_strdelimit(type, "\t\r\n", ' ')));
        else
            g_free(type);
        if (!*at)
            return;
        start = at + 1;
    }
}

GPtrArray *prototypes_parse(const char *text)
{
    g_autofree char *code = without(text, "^[ \\t]*#.*|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"");
    g_autofree char *plain = without(code, "\\b__attribute__\\s*(\\((?:[^()]++|(?1))*+\\))|"
                                           "\\b(?:extern|__extension__)\\b");
    g_autoptr(GRegex) declaration =
        pattern_new("(?:\\A|(?<=[;}]))\\s*+(?!typedef\\b|static\\b|return\\b)(\\w[\\w\\s*]{0,80}?)"
                    "\\b(MPIX?_[A-Z]\\w*+)\\s*+\\(((?:[^();]++|\\((?3)\\))*+)\\)\\s*+(?=;)");
    // A name is the first word after the type's own that is no keyword.
    g_autoptr(GRegex) named = pattern_new(
        "\\A((?:(?:const|volatile|struct|union|enum)\\s+)*+\\w++"
        "(?:[\\s*(]|(?:const|volatile|(?:__)?restrict|int|long|short|char|double)\\b)*+)\\w+");

    GPtrArray *prototypes = g_ptr_array_new_with_free_func(prototype_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(declaration, plain, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        if (!g_hash_table_add(seen, g_match_info_fetch(match, 2)))
            continue;
        Prototype *prototype = g_new(Prototype, 1);
        prototype->result = g_strstrip(g_strdelimit(g_match_info_fetch(match, 1), "\t\r\n", ' '));
        prototype->name = g_match_info_fetch(match, 2);
        prototype->parameters = g_ptr_array_new_with_free_func(g_free);
        g_autofree char *list = g_match_info_fetch(match, 3);
        add_parameters(prototype->parameters, list, named);
        g_ptr_array_add(prototypes, prototype);
    }
    return prototypes;
}
