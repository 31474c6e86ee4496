#include "loops/flow/order.h"

// A block on the stack of the depth-first search.
typedef struct {
    uint32_t block;
    uint32_t next_edge;
} Visit;

// For each block, when a depth-first search left it. Only an edge that closes a cycle leads to a
// block that was left no sooner than its own.
static uint32_t *finishing_times(const Graph *graph)
{
    enum { UNSEEN = 0, OPEN = 1 };
    uint32_t *times = g_new0(uint32_t, graph->block_count), now = OPEN;
    g_autofree Visit *stack = g_new(Visit, graph->block_count);
    for (uint32_t root = 0; root < graph->block_count; root++) {
        uint32_t depth = times[root] == UNSEEN;
        stack[0] = (Visit){root, 0};
        while (depth) {
            Visit *top = &stack[depth - 1];
            const Block *block = &graph->blocks[top->block];
            times[top->block] = OPEN;
            if (top->next_edge == block->out_count) {
                times[stack[--depth].block] = ++now;
                continue;
            }
            uint32_t next = block->out[top->next_edge++].to;
            if (times[next] == UNSEEN)
                stack[depth++] = (Visit){next, 0};
        }
    }
    return times;
}

static bool leads_on(const Edge *edge, const uint32_t *times)
{
    return edge->from >= BLOCK_FIRST && edge->to >= BLOCK_FIRST &&
           times[edge->to] < times[edge->from];
}

// The line of its first code, which for an empty block is in one that follows it.
static unsigned starting_line(const Graph *graph, const Block *block)
{
    enum { MOST_EMPTY_BLOCKS = 8 };
    for (int i = 0; i < MOST_EMPTY_BLOCKS && !block->place_count && block->out_count; i++)
        block = &graph->blocks[block->out->to];
    return block_first_place(block).line;
}

// Of equal lines, the block that became ready last goes first, so a statement stays in one piece.
static uint32_t take_earliest(const Graph *graph, GArray *ready)
{
    guint best = 0;
    unsigned earliest = G_MAXUINT;
    for (guint i = 0; i < ready->len; i++) {
        unsigned line = starting_line(graph, &graph->blocks[g_array_index(ready, uint32_t, i)]);
        if (line <= earliest) {
            earliest = line;
            best = i;
        }
    }
    uint32_t block = g_array_index(ready, uint32_t, best);
    g_array_remove_index(ready, best);
    return block;
}

// The new number of each block, by Kahn's topological sort.
static uint32_t *choose_numbers(const Graph *graph)
{
    g_autofree uint32_t *times = finishing_times(graph);
    g_autofree uint32_t *waiting = g_new0(uint32_t, graph->block_count);
    for (uint32_t i = 0; i < graph->edge_count; i++)
        waiting[graph->edges[i].to] += leads_on(&graph->edges[i], times);
    g_autoptr(GArray) ready = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t block = BLOCK_FIRST; block < graph->block_count; block++)
        if (!waiting[block])
            g_array_append_val(ready, block);

    uint32_t *numbers = g_new0(uint32_t, graph->block_count);
    numbers[BLOCK_EXIT] = BLOCK_EXIT;
    for (uint32_t next = BLOCK_FIRST; ready->len; next++) {
        uint32_t taken = take_earliest(graph, ready);
        numbers[taken] = next;
        const Block *block = &graph->blocks[taken];
        for (uint32_t i = block->out_count; i-- > 0;)
            if (leads_on(&block->out[i], times) && --waiting[block->out[i].to] == 0)
                g_array_append_val(ready, block->out[i].to);
    }
    return numbers;
}

void order_blocks_by_source(Graph *graph)
{
    g_autofree uint32_t *numbers = choose_numbers(graph);
    g_autofree Block *old = graph->blocks;
    graph->blocks = g_new(Block, graph->block_count);
    for (uint32_t i = 0; i < graph->block_count; i++)
        graph->blocks[numbers[i]] = old[i];
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        graph->edges[i].from = numbers[graph->edges[i].from];
        graph->edges[i].to = numbers[graph->edges[i].to];
    }
}
