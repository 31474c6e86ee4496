#include "loops/tangles.h"

// Adds each SELECT that has a jump, which ran as often as the first block with its line.
static void add_selects(const struct graph *graph, const GArray *outline, GHashTable *found)
{
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL); // statement -> block
    FOR_EACH_BLOCK (block, graph) {
        void *select = NULL;
        for (uint32_t i = 0; i < block->place_count; i++) {
            select = (void *)outline_head_over(outline, block->places[i].line, STATEMENT_SELECT);
            if (!g_hash_table_contains(starts, select))
                g_hash_table_insert(starts, select, block);
        }
        const struct block *start = g_hash_table_lookup(starts, select);
        if (select && block_jump_count(block) >= 2 && start->count == block->count)
            g_hash_table_add(found, select);
    }
}

GPtrArray *tangles_find(const Nest *nest)
{
    GPtrArray *tangles = g_ptr_array_new();
    const struct graph *graph = nest->graph;
    const GArray *outline = unit_outline(nest->unit, graph->start.file);
    if (!outline || !(nest->unit->flags & UNIT_FORTRAN))
        return tangles;

    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL); // a set of statements
    add_selects(graph, outline, found);
    for (guint i = 0; i < nest->loops->len; i++)
        g_hash_table_add(found, (void *)((struct nest_loop *)nest->loops->pdata[i])->statement);

    for (guint i = outline_seek(outline, graph->start.line);
         i < outline->len &&
         graph_owns(graph, (struct place){graph->start.file, outline_at(outline, i)->line});
         i++) {
        const struct statement *statement = outline_at(outline, i);
        bool must_be_found =
            statement->kind == STATEMENT_SELECT || statement->flags & STATEMENT_CONCURRENT;
        if (statement->flags & (STATEMENT_MAKES_LOOPS | STATEMENT_IDLE) ||
            (must_be_found && statement->end && !g_hash_table_contains(found, statement)))
            g_ptr_array_add(tangles, (void *)statement);
    }
    return tangles;
}

static bool hold(const Nest *nest, struct place place)
{
    for (guint i = 0; i < nest->tangles->len; i++) {
        const struct statement *tangle = nest->tangles->pdata[i];
        if (place_within(place, nest->graph->start.file, tangle->line, tangle->end))
            return true;
    }
    return false;
}

// Where nested SELECTs have cases that jump, a SELECT's own line strays to other blocks. It also
// strays if a bare DO or a SELECT starts its first case.
static bool is_stray_head(const Nest *nest, struct place place)
{
    const GArray *outline = unit_outline(nest->unit, place.file);
    const struct statement *select = outline_head_over(outline, place.line, STATEMENT_SELECT);
    if (!select)
        return false;
    return (select->flags & STATEMENT_NESTED && select->flags & STATEMENT_CASE_JUMPS) ||
           select->flags & STATEMENT_STARTS_BARE;
}

bool tangles_hold_line(const Nest *nest, struct place place)
{
    return hold(nest, place) || is_stray_head(nest, place);
}

bool tangles_hold_loop(const Nest *nest, const struct nest_loop *loop)
{
    return hold(nest, (struct place){loop->file, loop->first_line});
}
