#include "loops/graph.h"

#include <string.h>

void graph_free(struct graph *graph)
{
    g_free(graph->blocks);
    g_free(graph->edges);
    g_free(graph->places);
    g_free(graph);
}

bool graph_is_outlined(const char *linker_name)
{
    return strstr(linker_name, "._omp_fn.") || strstr(linker_name, ".omp_outlined");
}

static int by_source(const void *a, const void *b)
{
    const struct edge *left = a, *right = b;
    return (left->from > right->from) - (left->from < right->from);
}

void graph_set_edges(struct graph *graph, GArray *edges)
{
    g_array_sort(edges, by_source);
    g_free(graph->edges);
    graph->edges = g_memdup2(edges->data, edges->len * sizeof(struct edge));
    graph->edge_count = edges->len;
    graph->counter_count = 0;
    for (struct block *block = graph->blocks; block < graph->blocks + graph->block_count; block++) {
        block->out_count = 0;
        block->out = block->first_in = NULL;
    }
    for (uint32_t i = graph->edge_count; i-- > 0;) {
        struct edge *edge = &graph->edges[i];
        graph->blocks[edge->from].out = edge;
        graph->blocks[edge->from].out_count++;
        edge->next_in = graph->blocks[edge->to].first_in;
        graph->blocks[edge->to].first_in = edge;
        graph->counter_count += edge->measured;
    }
}

// What flows into a block flows out of it, so a block with one unknown edge gives that edge. The
// entry and the exit are one block here: what leaves the function had entered it.
struct balance {
    uint64_t surplus;     // known counts in, less known counts out; it may wrap around
    uint32_t unknown;     // how many edges are not known yet
    uint32_t unknown_xor; // of their indexes: the index itself, once only one is left
};

static uint32_t node_of(uint32_t block)
{
    return block == BLOCK_ENTRY ? BLOCK_EXIT : block;
}

static void settle(struct edge *edge, uint64_t count, struct balance *nodes)
{
    edge->count = (int64_t)count;
    nodes[node_of(edge->to)].surplus += count;
    nodes[node_of(edge->from)].surplus -= count;
}

static void mark_unknown(struct graph *graph, uint32_t index, int change, struct balance *nodes)
{
    graph->edges[index].uncertain = change > 0;
    uint32_t ends[] = {graph->edges[index].from, graph->edges[index].to};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        nodes[node_of(ends[i])].unknown += change;
        nodes[node_of(ends[i])].unknown_xor ^= index;
    }
}

static void doubt_all_but_first_line(struct block *block)
{
    if (block->calls && block->place_count > block->doubtful_places)
        block->doubtful_places = block->place_count - 1;
}

static void add_suspect(GArray *suspects, bool *is_suspect, uint32_t block)
{
    if (block >= BLOCK_FIRST && !is_suspect[block])
        g_array_append_val(suspects, block);
    is_suspect[block] = true;
}

// Where more flows into one of clang's blocks than out of it, a call did not return. That call is
// in the block, or in one that is joined to it by edges without counters, or just before those, in
// a block whose only way out was counted ahead of the call.
static void doubt_lines_after_calls(struct graph *graph, GArray *suspects, bool *is_suspect)
{
    for (guint i = 0; i < suspects->len; i++) {
        struct block *block = &graph->blocks[g_array_index(suspects, uint32_t, i)];
        bool overcounted = false;
        FOR_EACH_IN (edge, block) {
            struct block *before = &graph->blocks[edge->from];
            bool counted_ahead = before->out_count == 1 && before->calls && edge->count;
            if (counted_ahead)
                doubt_all_but_first_line(before);
            if (!edge->measured)
                add_suspect(suspects, is_suspect, edge->from);
            overcounted |= counted_ahead || (!edge->measured && edge->from != BLOCK_ENTRY);
        }
        FOR_EACH_OUT (edge, block)
            if (!edge->measured)
                add_suspect(suspects, is_suspect, edge->to);
        if (block->out_count > 1 && overcounted)
            block->doubtful_places = block->place_count;
        else if (block->out_count > 1)
            doubt_all_but_first_line(block);
    }
}

// Clang counts a block's only way out at the start of the block, so that count is right even if
// the block before it was left half-way, by exit or an exception. GCC has fake edges for that.
// Returns whether more flowed in than out.
static bool count_block(struct block *block)
{
    uint64_t in = 0, out = 0;
    bool in_uncertain = false, out_uncertain = !block->out_count;
    FOR_EACH_IN (edge, block) {
        in += edge->count;
        in_uncertain |= edge->uncertain;
    }
    FOR_EACH_OUT (edge, block) {
        out += edge->count;
        out_uncertain |= edge->uncertain;
    }
    bool by_out = !out_uncertain && (block->out_count == 1 || in_uncertain || !block->first_in);
    block->count = (int64_t)(by_out ? out : in);
    block->uncertain = in_uncertain && out_uncertain;
    return !in_uncertain && !out_uncertain && in > out;
}

// Between a function's last branch and its end, clang has no counter that would miss a call that
// did not return.
static void find_unchecked_lines(struct graph *graph)
{
    // The blocks that lead straight to the end form a tree. Each comes after the one it leads to.
    g_autofree uint32_t *tail = g_new(uint32_t, graph->block_count);
    uint32_t length = 0;
    for (uint32_t i = BLOCK_EXIT; i < graph->block_count; i++)
        if (!graph->blocks[i].out_count)
            tail[length++] = i;
    for (uint32_t i = 0; i < length; i++)
        FOR_EACH_IN (edge, &graph->blocks[tail[i]])
            if (graph->blocks[edge->from].out_count == 1)
                tail[length++] = edge->from;

    g_autofree bool *follows_call = g_new0(bool, graph->block_count);
    while (length--) {
        struct block *block = &graph->blocks[tail[length]];
        bool follows = follows_call[tail[length]];
        if (!follows && !(block->calls && block->count))
            continue;
        block->unchecked_places = block->place_count - (!follows && block->place_count);
        if (block->out_count)
            follows_call[block->out->to] = true;
    }
}

bool graph_shows_leaving(const struct graph *graph)
{
    // Nothing called `main`, so its own `exit` cuts nothing short.
    bool is_main = strcmp(graph->name, "main") == 0;
    for (const struct block *block = graph->blocks; block < graph->blocks + graph->block_count;
         block++) {
        bool leaves = block->role == ROLE_CATCH || (block->is_dead_end && !is_main);
        if (block->doubtful_places || (leaves && block->count))
            return true;
    }
    return false;
}

static void count_blocks(struct graph *graph)
{
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree bool *is_suspect = g_new0(bool, graph->block_count);
    bool calls = false;
    for (uint32_t i = 0; i < graph->block_count; i++) {
        if (count_block(&graph->blocks[i]))
            add_suspect(suspects, is_suspect, i);
        calls |= graph->blocks[i].calls;
    }
    if (calls) {
        doubt_lines_after_calls(graph, suspects, is_suspect);
        find_unchecked_lines(graph);
    }
}

void graph_solve(struct graph *graph, const uint64_t *counters)
{
    g_autofree struct balance *nodes = g_new0(struct balance, graph->block_count);
    for (uint32_t i = 0, counter = 0; i < graph->edge_count; i++) {
        if (graph->edges[i].measured)
            settle(&graph->edges[i], counters ? counters[counter++] : 0, nodes);
        else
            mark_unknown(graph, i, +1, nodes);
    }

    // The unknown edges form a tree, which is peeled from its leaves. Clang may leave a cycle.
    for (uint32_t leaf = 0; leaf < graph->block_count; leaf++) {
        for (uint32_t node = leaf; nodes[node].unknown == 1;) {
            uint32_t index = nodes[node].unknown_xor;
            struct edge *edge = &graph->edges[index];
            bool leaves = node_of(edge->from) == node;
            settle(edge, leaves ? nodes[node].surplus : -nodes[node].surplus, nodes);
            mark_unknown(graph, index, -1, nodes);
            node = node_of(leaves ? edge->to : edge->from);
        }
    }

    // A program that was stopped inside a block leaves a count one short, so perhaps below zero.
    for (uint32_t i = 0; i < graph->edge_count; i++)
        if (!graph->edges[i].fake)
            graph->edges[i].count = MAX(graph->edges[i].count, 0);
    count_blocks(graph);
}

unsigned block_jump_count(const struct block *block)
{
    unsigned count = 0;
    FOR_EACH_OUT (edge, block)
        count += edge_is_jump(edge);
    return count;
}

struct edge *block_jump(const struct block *block, unsigned index)
{
    FOR_EACH_OUT (edge, block)
        if (edge_is_jump(edge) && index-- == 0)
            return edge;
    return NULL;
}

struct edge *block_only_in(const struct block *block)
{
    return block->first_in && !block->first_in->next_in ? block->first_in : NULL;
}

bool block_is_thin(const struct block *block)
{
    return block->place_count <= 1 && block->out_count == 1 && block_only_in(block);
}

struct place block_last_place(const struct block *block)
{
    return block->place_count ? block->places[block->place_count - 1] : (struct place){0};
}

bool block_lies_within(const struct block *block, const char *file, unsigned first, unsigned last)
{
    for (uint32_t i = 0; i < block->place_count; i++)
        if (!place_within(block->places[i], file, first, last))
            return false;
    return true;
}
