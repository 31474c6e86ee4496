#include "loops/compile/ir_graph.h"

#include "loops/outline/source_file.h"

#include <string.h>

typedef struct {
    const Ir *ir;
    GArray *blocks;   // Block
    GArray *starts;   // as in IrFunction
    GArray *edges;    // Edge
    GArray *places;   // Place: those of each block in turn
    GHashTable *ends; // a label -> the last block of the graph that its block of IR makes
    bool calls;       // the current block does
} GraphBuilder;

static uint32_t current(const GraphBuilder *builder)
{
    return builder->blocks->len - 1;
}

static void add_edge(GraphBuilder *builder, Edge edge)
{
    g_array_append_val(builder->edges, edge);
}

static BlockRole role_of(const char *label)
{
    static const char *const bodies[] = {"for.body", "while.body", "omp.inner.for.body", NULL};
    // A numeral at the end makes a name unique.
    g_autofree char *name = g_strndup(label, strcspn(label, "0123456789:"));
    if (g_strv_contains(bodies, name))
        return ROLE_LOOP_BODY;
    return strcmp(name, "if.then") == 0 ? ROLE_THEN : ROLE_OTHER;
}

static void start_block(GraphBuilder *builder, guint index, BlockRole role)
{
    g_array_append_val(builder->blocks, (Block){.role = role});
    g_array_append_val(builder->starts, index);
    builder->calls = false;
}

static void leave_by_call(GraphBuilder *builder)
{
    if (builder->calls)
        add_edge(builder, (Edge){.from = current(builder), .to = BLOCK_EXIT, .fake = true});
}

static bool is_call(const char *opcode)
{
    static const char *const calls[] = {"call ", "tail call ", "notail call ", "invoke "};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (g_str_has_prefix(opcode, calls[i]))
            return !strstr(opcode, " @llvm.");
    return false;
}

static bool is_new_place(const GraphBuilder *builder, Place place)
{
    if (!place.file || !g_array_index(builder->blocks, Block, current(builder)).place_count)
        return place.file;
    Place last = g_array_index(builder->places, Place, builder->places->len - 1);
    return !place_within(place, last.file, last.line, last.line);
}

static void add_instruction(GraphBuilder *builder, guint index, const char *opcode)
{
    Place place = ir_place(builder->ir, opcode);
    // Nothing may stand between a `musttail` call and its return, so a block starts before it.
    if (builder->calls && (is_new_place(builder, place) || g_str_has_prefix(opcode, "br label") ||
                           g_str_has_prefix(opcode, "musttail"))) {
        add_edge(builder, (Edge){.from = current(builder), .to = current(builder) + 1});
        leave_by_call(builder);
        start_block(builder, index, ROLE_OTHER);
    }
    if (is_new_place(builder, place)) {
        g_array_append_val(builder->places, place);
        g_array_index(builder->blocks, Block, current(builder)).place_count++;
    }
    builder->calls |= is_call(opcode);
    bool returns = g_str_has_prefix(opcode, "ret ");
    if (returns || g_str_has_prefix(opcode, "resume ") || g_str_has_prefix(opcode, "unreachable")) {
        add_edge(builder, (Edge){.from = current(builder), .to = BLOCK_EXIT, .fake = !returns});
        builder->calls = false;
    }
}

// Reads the block of IR whose label is at `index`. Returns the index of the line after it.
static guint add_block(GraphBuilder *builder, guint index)
{
    char **lines = (char **)builder->ir->lines->pdata;
    const char *label = lines[index];
    start_block(builder, index, role_of(label));
    while (*lines[++index] == ' ') {
        const char *opcode = ir_opcode(lines[index]);
        if (opcode && !strstr(opcode, " @llvm.dbg."))
            add_instruction(builder, index, opcode);
    }
    leave_by_call(builder);
    g_hash_table_insert(builder->ends, g_strndup(label, strcspn(label, ":")),
                        GUINT_TO_POINTER(current(builder)));
    return index;
}

static void add_jumps_to(GraphBuilder *builder, uint32_t block)
{
    char **line = (char **)builder->ir->lines->pdata +
                  g_array_index(builder->starts, guint, block - BLOCK_FIRST);
    bool throws = g_str_has_prefix(ir_opcode(line[1]) ?: "", "landingpad");
    g_auto(GStrv) labels = ir_predecessors(*line);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (char **label = labels; *label; label++) {
        void *from = g_hash_table_lookup(builder->ends, *label);
        if (from && g_hash_table_add(seen, from))
            add_edge(builder,
                     (Edge){.from = GPOINTER_TO_UINT(from), .to = block, .throws = throws});
    }
}

// A block's only way out is taken as often as the block is entered, so it needs no counter, unless
// such edges could form a cycle. One counter stands in a block for all the edges into it.
static void choose_measured_edges(Graph *graph)
{
    for (uint32_t i = BLOCK_FIRST; i < graph->block_count; i++) {
        const Block *block = &graph->blocks[i];
        bool measured = i == BLOCK_FIRST;
        FOR_EACH_IN (edge, block)
            measured |= graph->blocks[edge->from].out_count > 1 ||
                        (edge->from >= i && block->out_count == 1);
        FOR_EACH_IN (edge, block) {
            edge->measured = measured;
            graph->counter_count += measured;
        }
    }
}

static Graph *finish_graph(GraphBuilder *builder)
{
    Graph *graph = g_new0(Graph, 1);
    graph->block_count = builder->blocks->len;
    graph->blocks = g_array_steal(builder->blocks, NULL);
    Place *place = graph->places = g_array_steal(builder->places, NULL);
    FOR_EACH_BLOCK (block, graph) {
        if (block->place_count) {
            block->places = place;
            place += block->place_count;
        }
    }
    graph_set_edges(graph, builder->edges);
    choose_measured_edges(graph);
    return graph;
}

// `index` is that of the first label.
static IrFunction read_function(const Ir *ir, guint index)
{
    g_autoptr(GArray) blocks = g_array_new(FALSE, TRUE, sizeof(Block));
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_autoptr(GHashTable) ends = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(guint));
    GraphBuilder builder = {ir, blocks, starts, edges, places, ends, false};
    g_array_set_size(blocks, BLOCK_FIRST);
    add_edge(&builder, (Edge){.from = BLOCK_ENTRY, .to = BLOCK_FIRST});
    // An empty line follows each block but the last.
    while (!*(char *)ir->lines->pdata[index = add_block(&builder, index)])
        index++;
    for (uint32_t block = BLOCK_FIRST; block < blocks->len; block++)
        add_jumps_to(&builder, block);
    return (IrFunction){finish_graph(&builder), starts};
}

static void function_clear(void *data)
{
    IrFunction *function = data;
    graph_free(function->graph);
    g_array_unref(function->starts);
}

// A coroutine's set-up has the line of one of its statements.
static bool is_coroutine(char **define)
{
    while (**define != '}' && !strstr(*define, " @llvm.coro.id("))
        define++;
    return **define != '}';
}

static bool is_wanted(char **define, Place start)
{
    // The comment before it lists its attributes. A naked function can hold only assembly.
    bool is_naked = *define[-1] == ';' && strstr(define[-1], " naked");
    bool has_labels = !ir_opcode(define[1]);
    return start.file && !source_is_system(start.file) && has_labels && !is_naked &&
           !is_coroutine(define);
}

GArray *ir_functions(const Ir *ir)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(IrFunction));
    g_array_set_clear_func(functions, function_clear);
    uint32_t unit = 0;
    for (guint i = 0; i < ir->lines->len; i++)
        unit = unit * 31 + g_str_hash(ir->lines->pdata[i]);
    for (guint i = 1; i + 1 < ir->lines->len; i++) {
        char **line = (char **)ir->lines->pdata + i;
        if (!g_str_has_prefix(*line, "define "))
            continue;
        Place start = ir_place(ir, *line);
        if (!is_wanted(line, start))
            continue;
        IrFunction function = read_function(ir, i + 1);
        Graph *graph = function.graph;
        graph->name = ir_function_name(*line);
        graph->start = start;
        graph->key = (ProfileGraphKey){unit, functions->len, g_str_hash(graph->name), 0};
        g_array_append_val(functions, function);
    }
    return functions;
}
