#include "definition/annotations.h"

#include "definition/catalogue.h"

// Maps each header that the file includes to that file, unless an earlier file includes it too.
static void add_includes(GHashTable *includers, const GRegex *directive, const char *source)
{
    g_autoptr(GMappedFile) file =
        g_file_test(source, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(source, false, NULL) : NULL;
    if (!file || !g_mapped_file_get_length(file))
        return;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(directive, g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                       0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *header = g_match_info_fetch(match, 1);
        if (!g_hash_table_contains(includers, header))
            g_hash_table_insert(includers, g_steal_pointer(&header), (char *)source);
    }
}

char *annotations_suggest(const Definition *chosen, const char *const *sources)
{
    g_autoptr(GPtrArray) all = sources && *sources ? definition_load_all(NULL) : NULL;
    if (!all)
        return NULL;
    g_autoptr(GRegex) directive =
        g_regex_new("^(?:\\xEF\\xBB\\xBF)?[ \\t]*#[ \\t]*include[ \\t]*[<\"]([^>\"\\n]+)",
                    G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GHashTable) includers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    CONFIG_EACH (source, sources)
        add_includes(includers, directive, *source);

    GString *advice = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const Definition *other = all->pdata[i];
        if (!other->build || strcmp(other->name, chosen->name) == 0)
            continue;
        CONFIG_EACH (header, other->annotations.headers) {
            const char *source = g_hash_table_lookup(includers, *header);
            if (source) {
                g_string_append_printf(advice, "%s includes <%s>: to measure with %s, add -p %s\n",
                                       source, *header, other->title, other->name);
                break;
            }
        }
    }
    return g_string_free(advice, advice->len == 0);
}
