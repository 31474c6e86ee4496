#include "loops/flow/naming.h"

// The loop's own lines if it has any; else those of the file that it was included from.
static void find_lines(const Graph *graph, NestLoop *loop)
{
    for (int only_own = 1; only_own >= 0 && !loop->file; only_own--) {
        for (guint i = 0; i < loop->blocks->len; i++) {
            const Block *block = &graph->blocks[nest_loop_block(loop, i)];
            for (uint32_t k = 0; k < block->place_count; k++) {
                Place place = block->places[k];
                if (only_own ? !graph_owns(graph, place) : loop->file && place.file != loop->file)
                    continue;
                loop->first_line = loop->file ? MIN(loop->first_line, place.line) : place.line;
                loop->last_line = MAX(loop->last_line, place.line);
                loop->file = place.file;
            }
        }
    }
}

// A statement that spans the loop may still not be it: one that always leaves is no loop at all.
static bool fits(const Statement *statement, const NestLoop *loop)
{
    if (!statement_is_loop(statement) || loop->last_line > statement->end ||
        loop->first_line < statement_start(statement))
        return false;
    if (statement->kind == STATEMENT_TESTED_LOOP)
        return statement->directive || statement->flags & STATEMENT_MAY_BE_OPEN ||
               loop->first_line <= statement->head_end;
    return loop->last_line >= statement->tail;
}

// OpenMP wraps a loop in others, which fetch the next chunk or step the outer index of a collapsed
// nest. Then the inner one has the directive's line, or the parent has none but the head's.
static bool is_all_of_parent(const Nest *nest, const NestLoop *loop)
{
    const NestLoop *parent = loop->parent;
    const Statement *statement = parent ? parent->statement : NULL;
    if (!statement || !statement->directive)
        return false;
    if (loop->first_line < statement->line)
        return true;
    for (guint i = 0; i < parent->blocks->len; i++) {
        uint32_t block = nest_loop_block(parent, i);
        if (!nest_contains(nest, loop, block) &&
            !block_lies_within(&nest->graph->blocks[block], parent->file, statement->directive,
                               statement->head_end))
            return false;
    }
    return true;
}

static bool names_ancestor(const Statement *statement, const NestLoop *loop)
{
    while ((loop = loop->parent) && loop->statement != statement)
        continue;
    return loop;
}

// The outermost statement that fits and is free. Failing that, code that was inlined twice has two
// loops for one statement.
static const Statement *find_statement(const Naming *naming, const GArray *outline,
                                       const NestLoop *loop)
{
    const Graph *graph = naming->nest->graph;
    bool own = graph_owns(graph, (Place){loop->file, loop->first_line});
    const Statement *around = loop->parent ? loop->parent->statement : NULL;
    const Statement *copied = NULL;
    unsigned from = !own                                         ? 0
                    : around && loop->parent->file == loop->file ? around->line
                                                                 : graph->start.line;
    for (guint i = outline_seek(outline, from); i < outline->len; i++) {
        const Statement *statement = outline_at(outline, i);
        if (statement_start(statement) > loop->first_line)
            break;
        if (!fits(statement, loop) || names_ancestor(statement, loop))
            continue;
        if (!g_hash_table_contains(naming->taken, statement))
            return statement;
        copied = own ? NULL : statement;
    }
    return copied;
}

// Such as the loop that adds a thread's result to an OpenMP reduction.
static bool is_on_directive(const Graph *graph, const GArray *outline, const NestLoop *loop)
{
    guint next = outline_seek(outline, loop->last_line + 1);
    unsigned directive = next < outline->len ? outline_at(outline, next)->directive : 0;
    return (directive && loop->first_line >= directive) ||
           (graph_is_outlined(graph->name) && loop->last_line == graph->start.line);
}

// GCC puts the test of `while (more)` after the body, where `while (TRUE)` has none.
static bool has_test(const Nest *nest, const NestLoop *loop)
{
    const Statement *statement = loop->statement;
    if (!statement || statement->kind != STATEMENT_TESTED_LOOP)
        return false;
    if (!(statement->flags & STATEMENT_MAY_BE_OPEN) || statement->flags & STATEMENT_EMPTY)
        return true;
    return nest_loop_block(loop, 0) != loop->header &&
           place_within(block_last_place(&nest->graph->blocks[loop->header]), loop->file,
                        statement->line, statement->head_end);
}

void naming_name(Naming *naming, NestLoop *loop)
{
    find_lines(naming->nest->graph, loop);
    const GArray *outline = unit_outline(naming->nest->unit, loop->file);
    if (!outline)
        return;
    loop->statement = find_statement(naming, outline, loop);
    if (loop->statement) {
        g_hash_table_add(naming->taken, (void *)loop->statement);
    } else if (is_all_of_parent(naming->nest, loop) && loop->file == loop->parent->file) {
        loop->statement = loop->parent->statement;
        loop->parent->is_scaffolding = true;
    } else {
        loop->is_scaffolding = is_on_directive(naming->nest->graph, outline, loop);
    }
    loop->is_tested = has_test(naming->nest, loop);
}

// The code that sets up an OpenMP loop may have the line of the last statement in its body. That of
// an inner loop does no harm, since its count comes from its entries.
static void mend_lines_before(Graph *graph, const GArray *outline, const NestLoop *loop)
{
    const Statement *statement = loop->statement;
    for (uint32_t index = BLOCK_FIRST; index < nest_loop_block(loop, 0); index++) {
        FOR_EACH_PLACE (place, &graph->blocks[index]) {
            if (!place_within(*place, loop->file, statement->head_end + 1, statement->end))
                continue;
            if (!outline_head_over(outline, place->line, STATEMENT_TESTED_LOOP))
                graph_doubt(graph, outline_first_line(outline, place->line), place->line);
            place->line = statement->line;
        }
    }
}

void naming_finish(const Naming *naming)
{
    Graph *graph = naming->nest->graph;
    const GArray *outline = unit_outline(naming->nest->unit, graph->start.file);
    if (!outline || !(naming->nest->unit->flags & UNIT_FORTRAN))
        return;
    for (guint i = 0; i < naming->nest->loops->len; i++) {
        const NestLoop *loop = naming->nest->loops->pdata[i];
        if (loop->statement && loop->statement->directive)
            mend_lines_before(graph, outline, loop);
    }
    for (guint i = outline_seek(outline, graph->start.line); i < outline->len; i++) {
        const Statement *statement = outline_at(outline, i);
        if (!graph_owns(graph, (Place){graph->start.file, statement->line}))
            break;
        if (statement->flags & STATEMENT_CONCURRENT &&
            !g_hash_table_contains(naming->taken, statement))
            graph_doubt(graph, statement->line, statement->end);
    }
}

const Statement *naming_inner_at_header(const Naming *naming, const NestLoop *loop)
{
    const Block *header = &naming->nest->graph->blocks[loop->header];
    if (!loop->statement || !header->place_count || naming->nest->unit->flags & UNIT_CLANG)
        return NULL;
    const GArray *outline = unit_outline(naming->nest->unit, loop->file);
    const Statement *end = outline_at(outline, 0) + outline->len;
    for (const Statement *inner = loop->statement + 1;
         inner < end && inner->line <= header->places[0].line; inner++) {
        if (!statement_is_loop(inner) || inner->end > loop->statement->end ||
            !place_within(header->places[0], loop->file, inner->line, inner->end))
            continue;
        // Lines cannot tell where an inner loop starts that is on the line of the outer one.
        bool may_start = inner == loop->statement + 1 && inner->flags & STATEMENT_STARTS_BODY;
        if (naming->nest->unit->flags & UNIT_FORTRAN
                ? inner->line > loop->statement->head_end ||
                      loop->statement->kind == STATEMENT_GOTO_LOOP
                : may_start && !loop->is_tested)
            return inner;
    }
    return NULL;
}

bool naming_edge_is_in(const Naming *naming, const Edge *edge, const Statement *statement,
                       const char *file)
{
    const Block *block = &naming->nest->graph->blocks[edge->from];
    enum { MOST_EMPTY_BLOCKS = 8 };
    for (int i = 0; i < MOST_EMPTY_BLOCKS && !block->place_count && block->first_in; i++)
        block = &naming->nest->graph->blocks[block->first_in->from];
    return place_within(block_last_place(block), file, statement->line, statement->end);
}
