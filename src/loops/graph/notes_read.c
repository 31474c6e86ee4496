#include "loops/graph/notes.h"

#include "common/error.h"
#include "loops/graph/notes_format.h"

#include <string.h>

// Reading past the end gives zeros and sets `failed`.
typedef struct {
    const char *data;
    size_t size;
    bool failed;
} NotesCursor;

typedef struct {
    uint32_t block;
    Place place;
} BlockPlace;

typedef struct {
    unsigned major; // the GCC release whose format this is
    uint32_t stamp;
    size_t blocks_left; // how many more the notes may claim, for their size
    const char *folder;
    GHashTable *files; // a name as it is written -> its absolute path
    GPtrArray *graphs;
    Graph *graph;   // being read, with the following
    GArray *edges;  // Edge
    GArray *places; // BlockPlace
} NotesReader;

static NotesCursor take(NotesCursor *from, size_t size)
{
    if (size > from->size) {
        *from = (NotesCursor){.data = from->data, .failed = true};
        return *from;
    }
    from->data += size;
    from->size -= size;
    return (NotesCursor){from->data - size, size, false};
}

static uint32_t take_word(NotesCursor *from)
{
    uint32_t word = 0;
    NotesCursor bytes = take(from, sizeof word);
    if (!bytes.failed)
        memcpy(&word, bytes.data, sizeof word);
    return word;
}

// A length, then that much. Lengths were in words before GCC 12.
static NotesCursor take_sized(const NotesReader *reader, NotesCursor *from)
{
    size_t length = take_word(from);
    return take(from, reader->major >= 12 ? length : length * sizeof(uint32_t));
}

static const char *take_string(const NotesReader *reader, NotesCursor *from)
{
    NotesCursor text = take_sized(reader, from);
    if (text.size && !text.data[text.size - 1])
        return text.data;
    from->failed |= text.size > 0;
    return "";
}

static const char *take_file(NotesReader *reader, NotesCursor *from)
{
    const char *name = take_string(reader, from);
    if (!*name)
        return NULL;
    const char *path = g_hash_table_lookup(reader->files, name);
    if (!path) {
        g_autofree char *absolute = g_canonicalize_filename(name, reader->folder);
        path = g_intern_string(absolute);
        g_hash_table_insert(reader->files, (char *)name, (char *)path);
    }
    return path;
}

// The version is text: "B22*" for 12.2.
static bool read_header(NotesReader *reader, NotesCursor *from, GError **error)
{
    if (take_word(from) != NOTES_MAGIC)
        return error_set(error, "these are not control-flow notes");
    uint32_t version = take_word(from);
    unsigned first = version >> 24, second = (version >> 16 & 0xff) - '0';
    if (first >= 'A' && first <= 'Z' && second <= 9)
        reader->major = (first - 'A') * 10 + second;
    if (reader->major < 10 || reader->major > NOTES_NEWEST_GCC)
        return error_set(error,
                         "the control-flow notes have an unknown format (version %#x); profwrap "
                         "reads those of GCC 10 to %d",
                         version, NOTES_NEWEST_GCC);
    reader->stamp = take_word(from);
    if (reader->major >= 12)
        take_word(from);       // a checksum
    take_string(reader, from); // the compiler's folder
    take_word(from);
    return true;
}

static bool read_function(NotesReader *reader, NotesCursor *record)
{
    Graph *graph = reader->graph = g_new0(Graph, 1);
    g_ptr_array_add(reader->graphs, graph);
    graph->key.unit = reader->stamp;
    graph->key.ident = take_word(record);
    graph->key.line_checksum = take_word(record);
    graph->key.graph_checksum = take_word(record);
    graph->name = g_intern_string(take_string(reader, record));
    take_word(record); // whether the compiler made the function up
    graph->start.file = take_file(reader, record);
    graph->start.line = take_word(record);
    take_word(record); // the column
    graph->end_line = take_word(record);
    take_word(record);
    return graph->start.file;
}

static bool read_blocks(NotesReader *reader, NotesCursor *record)
{
    uint32_t count = take_word(record);
    if (reader->graph->blocks || count < BLOCK_FIRST || count > reader->blocks_left)
        return false;
    reader->blocks_left -= count;
    reader->graph->block_count = count;
    reader->graph->blocks = g_new0(Block, count);
    return true;
}

static bool read_role(NotesReader *reader, NotesCursor *record)
{
    uint32_t block = take_word(record);
    if (block >= reader->graph->block_count)
        return false;
    reader->graph->blocks[block].role = take_word(record);
    return true;
}

static bool read_arcs(NotesReader *reader, NotesCursor *record)
{
    uint32_t from = take_word(record), blocks = reader->graph->block_count;
    guint first = reader->edges->len;
    if (from >= blocks || from == BLOCK_EXIT ||
        (first && from <= g_array_index(reader->edges, Edge, first - 1).from))
        return false;
    bool calls = false;
    while (record->size) {
        Edge edge = {.from = from, .to = take_word(record)};
        uint32_t flags = take_word(record);
        if (edge.to >= blocks || edge.to == BLOCK_ENTRY)
            return false;
        edge.measured = !(flags & ARC_ON_TREE);
        edge.fake = flags & ARC_FAKE;
        edge.throws = !(flags & (ARC_FAKE | ARC_FALLS_THROUGH));
        calls |= edge.fake && from != BLOCK_ENTRY;
        g_array_append_val(reader->edges, edge);
    }
    // A block with a fake edge ends in a call, and a call's only jump is to the next block.
    for (guint i = first; i < reader->edges->len; i++)
        g_array_index(reader->edges, Edge, i).throws &= calls;
    return true;
}

static bool read_lines(NotesReader *reader, NotesCursor *record)
{
    BlockPlace line = {.block = take_word(record)};
    if (line.block >= reader->graph->block_count ||
        (reader->places->len &&
         line.block < g_array_index(reader->places, BlockPlace, reader->places->len - 1).block))
        return false;
    do {
        line.place.line = take_word(record);
        if (!line.place.line)
            line.place.file = take_file(reader, record);
        else if (line.place.file)
            g_array_append_val(reader->places, line);
    } while (line.place.file);
    return true;
}

static bool finish_function(NotesReader *reader)
{
    Graph *graph = g_steal_pointer(&reader->graph);
    if (!graph || !graph->blocks)
        return !graph;
    graph_set_edges(graph, reader->edges);

    graph->places = g_new(Place, reader->places->len);
    for (guint i = reader->places->len; i-- > 0;) {
        const BlockPlace *line = &g_array_index(reader->places, BlockPlace, i);
        graph->places[i] = line->place;
        graph->blocks[line->block].places = &graph->places[i];
        graph->blocks[line->block].place_count++;
    }
    g_array_set_size(reader->edges, 0);
    g_array_set_size(reader->places, 0);
    return true;
}

static bool read_records(NotesReader *reader, NotesCursor *from)
{
    reader->blocks_left = from->size / sizeof(uint32_t);
    while (from->size) {
        uint32_t tag = take_word(from);
        NotesCursor record = take_sized(reader, from);
        bool good = true;
        if (tag == TAG_FUNCTION)
            good = finish_function(reader) && read_function(reader, &record);
        else if (tag == TAG_BLOCKS)
            good = reader->graph && read_blocks(reader, &record);
        else if (tag == TAG_ARCS)
            good = reader->graph && read_arcs(reader, &record);
        else if (tag == TAG_LINES)
            good = reader->graph && read_lines(reader, &record);
        else if (tag == TAG_ROLE)
            good = reader->graph && read_role(reader, &record);
        // Anything left over means a layout that is not the expected one.
        if (!good || record.failed || record.size)
            return false;
    }
    return !from->failed && finish_function(reader);
}

GPtrArray *notes_read(const void *data, size_t size, const char *folder, GError **error)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) graphs = g_ptr_array_new_with_free_func((GDestroyNotify)graph_free);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(BlockPlace));
    NotesReader reader = {
        .folder = folder, .files = files, .graphs = graphs, .edges = edges, .places = places};
    NotesCursor cursor = {data, size, false};
    if (!read_header(&reader, &cursor, error))
        return NULL;
    if (!read_records(&reader, &cursor)) {
        error_set(error, "the control-flow notes are damaged, or have an unknown format");
        return NULL;
    }
    return g_steal_pointer(&graphs);
}
