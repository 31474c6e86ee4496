// Any bytes as an object's graphs, as bare control-flow notes, and as a source in each language.
#include "loops/flow/cycles.h"
#include "loops/flow/tally.h"
#include "loops/flow/trips.h"
#include "loops/graph/notes.h"

static void analyse(const TranslationUnit *unit, Graph *graph)
{
    g_autofree uint64_t *counters = g_new(uint64_t, graph->counter_count + 1);
    for (uint32_t i = 0; i < graph->counter_count; i++)
        counters[i] = (uint64_t)graph->key.ident << (i * graph->key.line_checksum % 64);
    graph_solve(graph, counters);
    g_autoptr(Nest) nest = cycles_find(unit, graph);
    for (guint i = 0; i < nest->loops->len; i++) {
        const NestLoop *loop = nest->loops->pdata[i];
        g_assert_true(nest_contains(nest, loop, trips_count(nest, loop).body));
    }
    g_array_unref(tally_lines(nest));
}

static void analyse_all(const TranslationUnit *unit)
{
    for (guint i = 0; unit && unit->graphs && i < unit->graphs->len; i++)
        analyse(unit, unit->graphs->pdata[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t offset = 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(TranslationUnit) unit =
        size ? unit_unpack((const char *)data, size, &offset, &error) : NULL;
    g_assert_true(!size || !unit != !error);
    analyse_all(unit);
    if (unit)
        return 0;

    g_autoptr(GHashTable) no_sources = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) graphs = notes_read(data, size, "/", NULL);
    analyse_all(&(TranslationUnit){.graphs = graphs, .sources = no_sources});
    for (int language = LANGUAGE_C; !graphs && language <= LANGUAGE_FORTRAN_FIXED; language++)
        g_array_unref(outline_source((const char *)data, size, language));
    return 0;
}
