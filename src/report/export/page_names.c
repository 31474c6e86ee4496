// The names that the page shows for functions.
#include "report/export/page_parts.h"

// A name is compared with this many neighbours on each side in the alphabet, which are those most
// like it, so that a template with thousands of instances stays quick.
enum { NEIGHBOURS = 4, ROOM_FOR_DIFFERENCE = 28 };

static int alphabetically(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// "sort<double>": the name with its outermost template arguments, and no parameters.
static char *with_arguments(const char *name)
{
    GString *text = g_string_new(NULL);
    g_autofree char *abridged = function_name_abridged(name, 1, false);
    g_string_replace(g_string_assign(text, abridged), "(..)", "", 0);
    return g_string_free(text, FALSE);
}

// Names a template's instances by their arguments, if those are short and all differ.
static bool tell_by_arguments(json_t *shown, const char *bare, GHashTable *family)
{
    json_auto_t *texts = json_object();
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter next;
    g_hash_table_iter_init(&next, family);
    for (void *name; g_hash_table_iter_next(&next, &name, NULL);) {
        g_autofree char *bytes = with_arguments(name);
        char *text = text_printable(bytes);
        if (!g_hash_table_add(taken, text) || !strchr(text, '<') ||
            strlen(text) > strlen(bare) + ROOM_FOR_DIFFERENCE)
            return false;
        json_object_set_new_nocheck(texts, name, json_string(text));
    }
    return json_object_update(shown, texts) == 0;
}

// Names the instances of a template, or a function's overloads. Any still alike are numbered.
static void tell_apart(json_t *shown, const char *bare, GHashTable *family)
{
    unsigned count;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(family, &count);
    qsort((void *)names, count, sizeof *names, alphabetically);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < count; i++) {
        unsigned first = i - MIN(i, NEIGHBOURS), end = MIN(i + 1 + NEIGHBOURS, count);
        char *text = text_fit_name_among(names[i], names + first, end - first,
                                         strlen(bare) + ROOM_FOR_DIFFERENCE);
        json_object_set_new_nocheck(shown, names[i],
                                    g_hash_table_contains(taken, text)
                                        ? json_sprintf("%s #%u", text, i + 1)
                                        : json_string(text));
        g_hash_table_add(taken, text);
    }
}

json_t *page_distinct_names(const Profile *profile)
{
    g_autoptr(GHashTable) families =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    for (unsigned i = 0; i < profile->functions->len; i++) {
        const char *name = ((const Function *)profile->functions->pdata[i])->name;
        g_autofree char *bare = function_name_bare(name);
        if (g_str_equal(bare, name))
            continue;
        GHashTable *family = g_hash_table_lookup(families, bare);
        if (!family) {
            family = g_hash_table_new(g_str_hash, g_str_equal);
            g_hash_table_insert(families, g_steal_pointer(&bare), family);
        }
        g_hash_table_add(family, (void *)name);
    }

    json_t *shown = json_object();
    GHashTableIter next;
    g_hash_table_iter_init(&next, families);
    for (void *bare, *family; g_hash_table_iter_next(&next, &bare, &family);)
        if (g_hash_table_size(family) > 1 && !tell_by_arguments(shown, bare, family))
            tell_apart(shown, bare, family);
    return shown;
}
