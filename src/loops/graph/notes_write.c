#include "loops/graph/notes.h"
#include "loops/graph/notes_format.h"

#include <string.h>

static void put_words(GByteArray *notes, const uint32_t *words, size_t size)
{
    g_byte_array_append(notes, (const guint8 *)words, size);
}
#define PUT(notes, ...)                                                                            \
    put_words(notes, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

static void put_string(GByteArray *notes, const char *text)
{
    PUT(notes, strlen(text) + 1);
    g_byte_array_append(notes, (const guint8 *)text, strlen(text) + 1);
}

// Empties the record.
static void put_record(GByteArray *notes, uint32_t tag, GByteArray *record)
{
    PUT(notes, tag, record->len);
    g_byte_array_append(notes, record->data, record->len);
    g_byte_array_set_size(record, 0);
}

static void put_block(GByteArray *notes, uint32_t index, const Block *block)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    PUT(record, index);
    FOR_EACH_OUT (edge, block)
        PUT(record, edge->to,
            (edge->measured ? 0 : ARC_ON_TREE) | (edge->fake ? ARC_FAKE : 0) |
                (edge_is_jump(edge) ? ARC_FALLS_THROUGH : 0));
    put_record(notes, TAG_ARCS, record);

    PUT(record, index);
    for (uint32_t i = 0; i < block->place_count; i++) {
        if (i == 0 || block->places[i].file != block->places[i - 1].file) {
            PUT(record, 0);
            put_string(record, block->places[i].file);
        }
        PUT(record, block->places[i].line);
    }
    PUT(record, 0, 0);
    put_record(notes, TAG_LINES, record);

    if (block->role)
        PUT(notes, TAG_ROLE, 2 * sizeof(uint32_t), index, block->role);
}

static void put_graph(GByteArray *notes, const Graph *graph)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    PUT(record, graph->key.ident, graph->key.line_checksum, graph->key.graph_checksum);
    put_string(record, graph->name);
    PUT(record, false);
    put_string(record, graph->start.file);
    PUT(record, graph->start.line, 0, graph->end_line, 0);
    put_record(notes, TAG_FUNCTION, record);
    PUT(notes, TAG_BLOCKS, sizeof(uint32_t), graph->block_count);
    for (uint32_t i = 0; i < graph->block_count; i++)
        if (i != BLOCK_EXIT)
            put_block(notes, i, &graph->blocks[i]);
}

GBytes *notes_write(const GPtrArray *graphs)
{
    enum { GCC_12 = 'B' << 24 | '2' << 16 | '0' << 8 | '*' };
    GByteArray *notes = g_byte_array_new();
    PUT(notes, NOTES_MAGIC, GCC_12, ((Graph *)graphs->pdata[0])->key.unit, 0, 0, 0);
    for (guint i = 0; i < graphs->len; i++)
        put_graph(notes, graphs->pdata[i]);
    return g_byte_array_free_to_bytes(notes);
}
