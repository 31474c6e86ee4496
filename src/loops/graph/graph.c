#include "loops/graph/graph.h"

#include <string.h>

void graph_free(Graph *graph)
{
    g_free(graph->blocks);
    g_free(graph->edges);
    g_free(graph->places);
    g_clear_pointer(&graph->doubts, g_array_unref);
    g_free(graph);
}

bool graph_owns(const Graph *graph, Place place)
{
    // An OpenMP body is said to end where it starts.
    unsigned last = graph->end_line > graph->start.line ? graph->end_line : UINT32_MAX;
    return place_within(place, graph->start.file, graph->start.line, last);
}

void graph_sweep_places(Graph *graph)
{
    FOR_EACH_BLOCK (block, graph) {
        uint32_t kept = 0;
        FOR_EACH_PLACE (place, block)
            if (place->file)
                block->places[kept++] = *place;
        block->place_count = kept;
    }
}

typedef struct {
    unsigned first;
    unsigned last;
} Doubt;

void graph_doubt(Graph *graph, unsigned first, unsigned last)
{
    graph->doubts = graph->doubts ?: g_array_new(FALSE, FALSE, sizeof(Doubt));
    g_array_append_val(graph->doubts, ((Doubt){first, last}));
}

bool graph_doubts(const Graph *graph, Place place)
{
    for (guint i = 0; graph->doubts && i < graph->doubts->len; i++) {
        Doubt doubt = g_array_index(graph->doubts, Doubt, i);
        if (place_within(place, graph->start.file, doubt.first, doubt.last))
            return true;
    }
    return false;
}

bool graph_is_outlined(const char *linker_name)
{
    return strstr(linker_name, "._omp_fn.") || strstr(linker_name, ".omp_outlined");
}

static int by_source(const void *a, const void *b)
{
    const Edge *left = a, *right = b;
    return (left->from > right->from) - (left->from < right->from);
}

void graph_set_edges(Graph *graph, GArray *edges)
{
    g_array_sort(edges, by_source);
    graph->edges = g_memdup2(edges->data, edges->len * sizeof(Edge));
    graph->edge_count = edges->len;
    for (uint32_t i = graph->edge_count; i-- > 0;) {
        Edge *edge = &graph->edges[i];
        graph->blocks[edge->from].out = edge;
        graph->blocks[edge->from].out_count++;
        edge->next_in = graph->blocks[edge->to].first_in;
        graph->blocks[edge->to].first_in = edge;
        graph->counter_count += edge->measured;
    }
}

// What flows into a block flows out of it, so a block with one unknown edge gives that edge. The
// entry and the exit are one block here: what leaves the function had entered it.
typedef struct {
    uint64_t surplus;     // known counts in, less known counts out; it may wrap around
    uint32_t unknown;     // how many edges are not known yet
    uint32_t unknown_xor; // of their indexes: the index itself, once only one is left
} Balance;

static uint32_t node_of(uint32_t block)
{
    return block == BLOCK_ENTRY ? BLOCK_EXIT : block;
}

static void settle(Edge *edge, uint64_t count, Balance *nodes)
{
    edge->count = (int64_t)count;
    nodes[node_of(edge->to)].surplus += count;
    nodes[node_of(edge->from)].surplus -= count;
}

static void mark_unknown(Graph *graph, uint32_t index, int change, Balance *nodes)
{
    uint32_t ends[] = {graph->edges[index].from, graph->edges[index].to};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        nodes[node_of(ends[i])].unknown += change;
        nodes[node_of(ends[i])].unknown_xor ^= index;
    }
}

void graph_solve(Graph *graph, const uint64_t *counters)
{
    g_autofree Balance *nodes = g_new0(Balance, graph->block_count);
    for (uint32_t i = 0, counter = 0; i < graph->edge_count; i++) {
        if (graph->edges[i].measured)
            settle(&graph->edges[i], counters ? counters[counter++] : 0, nodes);
        else
            mark_unknown(graph, i, +1, nodes);
    }

    // The unknown edges form a tree, which is peeled from its leaves.
    for (uint32_t leaf = 0; leaf < graph->block_count; leaf++) {
        for (uint32_t node = leaf; nodes[node].unknown == 1;) {
            uint32_t index = nodes[node].unknown_xor;
            Edge *edge = &graph->edges[index];
            bool leaves = node_of(edge->from) == node;
            settle(edge, leaves ? nodes[node].surplus : -nodes[node].surplus, nodes);
            mark_unknown(graph, index, -1, nodes);
            node = node_of(leaves ? edge->to : edge->from);
        }
    }

    // A program that was stopped inside a block leaves a count one short, so perhaps below zero.
    for (Edge *edge = graph->edges; edge != graph->edges + graph->edge_count; edge++) {
        if (!edge->fake)
            edge->count = MAX(edge->count, 0);
        if (edge->from == BLOCK_ENTRY)
            graph->blocks[BLOCK_ENTRY].count += edge->count;
        graph->blocks[edge->to].count += edge->count;
    }
}

unsigned block_jump_count(const Block *block)
{
    unsigned count = 0;
    FOR_EACH_OUT (edge, block)
        count += edge_is_jump(edge);
    return count;
}

Edge *block_jump(const Block *block, unsigned index)
{
    FOR_EACH_OUT (edge, block)
        if (edge_is_jump(edge) && index-- == 0)
            return edge;
    return NULL;
}

Edge *block_only_in(const Block *block)
{
    return block->first_in && !block->first_in->next_in ? block->first_in : NULL;
}

bool block_is_thin(const Block *block)
{
    return block->place_count <= 1 && block->out_count == 1 && block_only_in(block);
}

Place block_first_place(const Block *block)
{
    return block->place_count ? block->places[0] : (Place){0};
}

Place block_last_place(const Block *block)
{
    return block->place_count ? block->places[block->place_count - 1] : (Place){0};
}

bool block_has_line(const Block *block, const char *file, unsigned first, unsigned last)
{
    FOR_EACH_PLACE (place, block)
        if (place_within(*place, file, first, last))
            return true;
    return false;
}

bool block_lies_within(const Block *block, const char *file, unsigned first, unsigned last)
{
    FOR_EACH_PLACE (place, block)
        if (!place_within(*place, file, first, last))
            return false;
    return true;
}
