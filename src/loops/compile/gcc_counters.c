#include "loops/compile/gcc_counters.h"

#include "loops/compile/assembly.h"
#include "loops/graph/notes.h"

#include <stdlib.h>

// `data` is a table from the names of functions to 1 + the index of each.
static gboolean replace_count(const GMatchInfo *match, GString *assembly, void *data)
{
    g_autofree char *locked = g_match_info_fetch(match, 0);
    g_autofree char *digits = g_match_info_fetch_named(match, "offset");
    g_autofree char *later_digits = g_match_info_fetch_named(match, "later");
    g_autofree char *name = g_match_info_fetch_named(match, "name");
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(data, name));
    if (!number) {
        g_string_append(assembly, locked);
        return FALSE;
    }
    size_t offset = strtoul(*digits ? digits : later_digits, NULL, 10);
    g_autofree char *record = g_strdup_printf("+.Lprofwrap_record%u(%%rip)", number);
    g_autofree char *own = g_strdup_printf("%zu(%%r11)", offset);
    g_autofree char *shared = g_strdup_printf("%zu%s", sizeof(CounterRecord) + offset, record);
    assembly_add_count(g_string_append_c(assembly, '\t'),
                       (CountOperands){"%r11", record, own, shared});
    return FALSE;
}

char *gcc_count_per_thread(const char *assembly, GBytes *notes)
{
    g_autoptr(GPtrArray) graphs =
        notes_read(g_bytes_get_data(notes, NULL), g_bytes_get_size(notes), "/", NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) data = g_string_new(".pushsection " COUNTERS_SECTION ", \"aw\", @progbits\n"
                                           ".balign 8\n");
    for (guint i = 0; i < graphs->len; i++) {
        const Graph *graph = graphs->pdata[i];
        const ProfileGraphKey *key = &graph->key;
        g_hash_table_insert(numbers, (char *)graph->name, GUINT_TO_POINTER(i + 1));
        g_string_append_printf(
            data, ".Lprofwrap_record%u: .4byte %u, %u, %u, %u, %u, 0\n.zero %zu\n", i + 1,
            key->unit, key->ident, key->line_checksum, key->graph_checksum, graph->counter_count,
            sizeof(BankPlace) + graph->counter_count * sizeof(uint64_t));
    }
    // The offset stands before the name or after it.
    g_autoptr(GRegex) increment =
        g_regex_new("^\\tlock (addq\\t\\$1, |incq\\t)(?<offset>(\\d+\\+)?)__gcov0\\.(?<name>[^(+]+)"
                    "(?<later>(\\+\\d+)?)\\(%rip\\).*",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *code =
        g_regex_replace_eval(increment, assembly, -1, 0, 0, replace_count, numbers, NULL);
    return g_strconcat(code, data->str, ".popsection\n", NULL);
}
