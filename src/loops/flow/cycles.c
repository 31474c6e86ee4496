// A loop is a set of blocks that all reach each other. The loops inside it are the sets that remain
// once the edges back to its header are cut, so flow that enters a loop in two places is no special
// case.
#include "loops/flow/cycles.h"

#include "loops/flow/false_lines.h"
#include "loops/flow/naming.h"
#include "loops/flow/order.h"

typedef struct {
    Nest *nest;
    Naming *naming;
    uint32_t *visited; // for each block, the latest round that reached it
    uint32_t round;
} CycleSearch;

// A block on the stack of the depth-first search.
typedef struct {
    uint32_t block;
    uint32_t next_edge;
} OpenBlock;

static GArray *new_blocks(void)
{
    return g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

static bool follows(const Nest *nest, const Edge *edge, const NestLoop *within)
{
    return !edge->fake && edge->from != BLOCK_ENTRY && edge->to != BLOCK_EXIT &&
           !nest_closed_by(nest, edge) && nest->innermost[edge->from] == within &&
           nest->innermost[edge->to] == within;
}

// The blocks in the order in which a depth-first search leaves them.
static GArray *finishing_order(CycleSearch *search, const NestLoop *within, const GArray *blocks)
{
    const Graph *graph = search->nest->graph;
    GArray *order = new_blocks();
    g_autofree OpenBlock *stack = g_new(OpenBlock, blocks->len);
    uint32_t round = ++search->round;
    for (guint i = 0; i < blocks->len; i++) {
        guint depth = 0;
        uint32_t root = g_array_index(blocks, uint32_t, i);
        if (search->visited[root] != round)
            stack[depth++] = (OpenBlock){root, 0};
        search->visited[root] = round;
        while (depth) {
            OpenBlock *top = &stack[depth - 1];
            if (top->next_edge == graph->blocks[top->block].out_count) {
                g_array_append_val(order, stack[--depth].block);
                continue;
            }
            const Edge *edge = &graph->blocks[top->block].out[top->next_edge++];
            if (follows(search->nest, edge, within) && search->visited[edge->to] != round) {
                search->visited[edge->to] = round;
                stack[depth++] = (OpenBlock){edge->to, 0};
            }
        }
    }
    return order;
}

static int compare_blocks(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static int compare_sets(const void *a, const void *b)
{
    return compare_blocks((*(GArray *const *)a)->data, (*(GArray *const *)b)->data);
}

// Kosaraju's algorithm. Returns the sets that hold a cycle, in the order of the code.
static GPtrArray *find_cycles(CycleSearch *search, const NestLoop *within, const GArray *blocks)
{
    g_autoptr(GArray) order = finishing_order(search, within, blocks);
    GPtrArray *sets = g_ptr_array_new();
    uint32_t round = ++search->round;
    for (guint i = order->len; i-- > 0;) {
        uint32_t root = g_array_index(order, uint32_t, i);
        if (search->visited[root] == round)
            continue;
        search->visited[root] = round;
        g_autoptr(GArray) set = g_array_append_val(new_blocks(), root);
        bool cyclic = false;
        for (guint next = 0; next < set->len; next++) {
            FOR_EACH_IN (edge, &search->nest->graph->blocks[g_array_index(set, uint32_t, next)]) {
                if (!follows(search->nest, edge, within))
                    continue;
                cyclic |= edge->from == edge->to;
                if (search->visited[edge->from] != round)
                    g_array_append_val(set, edge->from);
                search->visited[edge->from] = round;
            }
        }
        g_array_sort(set, compare_blocks);
        if (cyclic || set->len > 1)
            g_ptr_array_add(sets, g_steal_pointer(&set));
    }
    g_ptr_array_sort(sets, compare_sets);
    return sets;
}

// Of the blocks that are entered from outside, the one that stands first in the source.
static uint32_t choose_header(const Nest *nest, const NestLoop *loop)
{
    uint32_t header = nest_loop_block(loop, 0);
    uint64_t earliest = UINT64_MAX;
    for (guint i = 0; i < loop->blocks->len; i++) {
        const Block *block = &nest->graph->blocks[nest_loop_block(loop, i)];
        uint64_t line = block->place_count ? block->places[0].line : UINT32_MAX;
        FOR_EACH_IN (edge, block) {
            if (nest->innermost[edge->from] != loop && line < earliest) {
                header = edge->to;
                earliest = line;
            }
        }
    }
    return header;
}

// Two loops of the source have one header if the inner is the first thing in the outer. Then the
// inner loop's edges stay, and it is found in the next round.
static void cut_back_edges(CycleSearch *search, NestLoop *loop)
{
    Nest *nest = search->nest;
    Edge *last = NULL;
    unsigned count = 0;
    bool cut = false;
    const Statement *inner = naming_inner_at_header(search->naming, loop);
    FOR_EACH_IN (edge, &nest->graph->blocks[loop->header]) {
        if (!follows(nest, edge, loop))
            continue;
        last = edge;
        count++;
        if (!inner || !naming_edge_is_in(search->naming, edge, inner, loop->file)) {
            nest->closes[edge - nest->graph->edges] = loop;
            cut = true;
        }
    }
    if (cut || !last)
        return;
    // Both are on one line. The last edge is the outer loop's, but with `||` it may have more.
    nest->closes[last - nest->graph->edges] = loop;
    if (count > 2)
        graph_doubt(nest->graph, loop->first_line, loop->last_line);
}

static void find_loops(CycleSearch *search, NestLoop *parent, const GArray *blocks)
{
    Nest *nest = search->nest;
    g_autoptr(GPtrArray) sets = find_cycles(search, parent, blocks);
    for (guint i = 0; i < sets->len; i++) {
        NestLoop *loop = g_new0(NestLoop, 1);
        g_ptr_array_add(nest->loops, loop);
        loop->parent = parent;
        loop->depth = parent ? parent->depth + 1 : 1;
        loop->blocks = sets->pdata[i];
        for (guint member = 0; member < loop->blocks->len; member++)
            nest->innermost[nest_loop_block(loop, member)] = loop;
        loop->header = choose_header(nest, loop);
        if (parent && parent->header == loop->header)
            parent->shares_header = true;

        naming_name(search->naming, loop);
        cut_back_edges(search, loop);
        if (loop->depth < NEST_DEEPEST)
            find_loops(search, loop, loop->blocks);
    }
}

static void loop_free(void *data)
{
    NestLoop *loop = data;
    g_array_unref(loop->blocks);
    g_free(loop);
}

Nest *cycles_find(const TranslationUnit *unit, Graph *graph)
{
    if (graph_is_outlined(graph->name) && !(unit->flags & UNIT_CLANG))
        order_blocks_by_source(graph);
    false_lines_remove(unit, graph);
    Nest *nest = g_new(Nest, 1);
    *nest = (Nest){unit, graph, g_ptr_array_new_with_free_func(loop_free),
                   g_new0(NestLoop *, graph->block_count), g_new0(NestLoop *, graph->edge_count)};
    g_autoptr(GArray) blocks = new_blocks();
    for (uint32_t block = BLOCK_FIRST; block < graph->block_count; block++)
        g_array_append_val(blocks, block);
    g_autofree uint32_t *visited = g_new0(uint32_t, graph->block_count);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    Naming naming = {nest, taken};
    find_loops(&(CycleSearch){nest, &naming, visited, 0}, NULL, blocks);
    naming_finish(&naming);
    return nest;
}
