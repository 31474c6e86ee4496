// GCC's counters are all locked. On x86-64, its assembly is changed so that one thread has counters
// of its own, as format/counts_format.h describes.
#include "loops/compile/compile.h"
#include "loops/graph/notes.h"

// `data` is a table from the names of functions to 1 + the index of each.
static gboolean add_unlocked_way(const GMatchInfo *match, GString *assembly, void *data)
{
    g_autofree char *locked = g_match_info_fetch(match, 0);
    g_autofree char *offset = g_match_info_fetch_named(match, "offset");
    g_autofree char *later_offset = g_match_info_fetch_named(match, "later");
    g_autofree char *name = g_match_info_fetch_named(match, "name");
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(data, name));
    if (!number) {
        g_string_append(assembly, locked);
        return FALSE;
    }
    // The labels are numbers that the user's own assembly is unlikely to have.
    g_string_append_printf(assembly,
                           "\tmovq\t%%fs:0, %%r11\n"
                           "\tcmpq\t%%r11, " UNLOCKED_THREAD "(%%rip)\n"
                           "\tjne\t70771f\n"
                           "\taddq\t$1, %s.Lprofwrap_counters%u%s(%%rip)\n"
                           "\tjmp\t70772f\n"
                           "70771:%s\n"
                           "70772:",
                           offset, number, later_offset, locked);
    return FALSE;
}

char *gcc_add_unlocked_counters(const char *assembly, GBytes *notes)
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
        g_string_append_printf(data,
                               ".4byte %u, %u, %u, %u, %u, 0\n"
                               ".Lprofwrap_counters%u: .zero %u * 8\n",
                               key->unit, key->ident, key->line_checksum, key->graph_checksum,
                               graph->counter_count, i + 1, graph->counter_count);
    }
    // The offset stands before the name or after it.
    g_autoptr(GRegex) increment =
        g_regex_new("^\\tlock (addq\\t\\$1, |incq\\t)(?<offset>(\\d+\\+)?)__gcov0\\.(?<name>[^(+]+)"
                    "(?<later>(\\+\\d+)?)\\(%rip\\).*",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *code =
        g_regex_replace_eval(increment, assembly, -1, 0, 0, add_unlocked_way, numbers, NULL);
    return g_strconcat(code, data->str, ".popsection\n", assembly_no_thread, NULL);
}
