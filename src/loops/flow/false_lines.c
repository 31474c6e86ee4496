#include "loops/flow/false_lines.h"

#include "loops/flow/fortran_lines.h"

typedef struct {
    const TranslationUnit *unit;
    Graph *graph;
} Cleaner;

static unsigned first_line(const Block *block)
{
    return block_first_place(block).line;
}

static const Statement *head_over(const Cleaner *cleaner, Place place, StatementKind kind)
{
    return outline_head_over(unit_outline(cleaner->unit, place.file), place.line, kind);
}

// Whether a block with this line of the loop is inside it, not before it.
static bool is_inside(const Cleaner *cleaner, const Statement *loop, unsigned line)
{
    // GCC's C loops with a test start with a jump to it.
    bool sets_up = loop->kind == STATEMENT_TESTED_LOOP && !(loop->flags & STATEMENT_MAY_BE_OPEN) &&
                   !(cleaner->unit->flags & UNIT_FORTRAN);
    sets_up |= loop->kind != STATEMENT_GOTO_LOOP && !(loop->flags & STATEMENT_NO_SET_UP);
    sets_up |= !(loop->flags & STATEMENT_STARTS_LINE);
    return statement_is_loop(loop) && line <= loop->end && (!sets_up || line > loop->head_end);
}

// The label of a case that does nothing is moved to the code after its switch.
static bool leaves_switch(const GArray *outline, unsigned function, unsigned from, unsigned to)
{
    for (guint i = outline_seek(outline, from);
         i-- > 0 && outline_at(outline, i)->line >= function;) {
        const Statement *statement = outline_at(outline, i);
        if (statement->kind == STATEMENT_SELECT && statement->end >= from)
            return to > statement->end || to < statement->line;
    }
    return false;
}

// Whether the first line of a block where ways meet is that of only one of them. A loop that starts
// a function or a case has the line of that in its header.
static bool starts_with_label(const Cleaner *cleaner, const Block *block)
{
    if (block->place_count < 2 || block_only_in(block))
        return false;
    Place first = block->places[0], second = block->places[1];
    const GArray *outline = unit_outline(cleaner->unit, first.file);
    if (!outline || !graph_owns(cleaner->graph, first) || !graph_owns(cleaner->graph, second))
        return false;
    for (guint i = outline_seek(outline, first.line + 1);
         i < outline->len && outline_at(outline, i)->line <= second.line; i++)
        if (is_inside(cleaner, outline_at(outline, i), second.line))
            return true;
    return !(cleaner->unit->flags & UNIT_FORTRAN) &&
           leaves_switch(outline, cleaner->graph->start.line, first.line, second.line);
}

// The block before one that may be a split edge; else NULL. GCC splits no edge within one line.
static const Block *split_from(const Graph *graph, const Block *block)
{
    if (!block_is_thin(block) || !block->place_count)
        return NULL;
    const Block *source = &graph->blocks[block_only_in(block)->from];
    return source->out_count >= 2 && block_last_place(source).line != first_line(block) ? source
                                                                                        : NULL;
}

static bool runs_on(const Graph *graph, const Block *block)
{
    return first_line(&graph->blocks[block->out->to]) == first_line(block);
}

// Whether the source says that the way into this block is a jump to a label.
static bool follows_jump(const Cleaner *cleaner, const Block *block, const Block *source)
{
    if (block_jump_count(source) != 2)
        return false;
    Place place = block_last_place(source);
    unsigned line = first_line(block);
    const Statement *test = head_over(cleaner, place, STATEMENT_IF);
    if (test && test->flags & STATEMENT_HEAD_ONLY_JUMPS)
        return true;
    if (block_jump(source, 0) != block_only_in(block))
        return test && test->else_jump;
    const Statement *loop = head_over(cleaner, place, STATEMENT_TESTED_LOOP);
    if (!test || !test->then_jump)
        return loop && line <= loop->end;
    // The label's line is after the IF only if a statement stands between them.
    const Block *other = &cleaner->graph->blocks[block_jump(source, 1)->to];
    return line <= test->then_jump || test->else_jump ||
           (other > source && first_line(other) <= line);
}

static void drop_labels(const Cleaner *cleaner)
{
    FOR_EACH_BLOCK (block, cleaner->graph) {
        while (starts_with_label(cleaner, block)) {
            block->places++;
            block->place_count--;
        }
    }
}

// In C, the label's line is the first of the block that it labels.
static void drop_c_splits(Graph *graph)
{
    FOR_EACH_BLOCK (block, graph)
        if (split_from(graph, block) && runs_on(graph, block))
            block->place_count = 0;
}

static void drop_splits_after_jumps(const Cleaner *cleaner)
{
    FOR_EACH_BLOCK (block, cleaner->graph) {
        const Block *source = split_from(cleaner->graph, block);
        if (source && !runs_on(cleaner->graph, block) && follows_jump(cleaner, block, source))
            block->place_count = 0;
    }
}

// A statement that follows a branch has a later line, which has not shown before.
static void drop_splits_that_repeat(Graph *graph)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL); // a set of lines
    FOR_EACH_BLOCK (block, graph) {
        const Block *source = split_from(graph, block);
        if (source && !runs_on(graph, block) &&
            (first_line(block) < block_last_place(source).line ||
             g_hash_table_contains(seen, GUINT_TO_POINTER(first_line(block)))))
            block->place_count = 0;
        FOR_EACH_PLACE (place, block)
            g_hash_table_add(seen, GUINT_TO_POINTER(place->line));
    }
}

void false_lines_remove(const TranslationUnit *unit, Graph *graph)
{
    Cleaner cleaner = {unit, graph};
    const GArray *outline = unit_outline(unit, graph->start.file);
    if (unit->flags & UNIT_FORTRAN && outline) {
        fortran_lines_mend(graph, outline);
        drop_labels(&cleaner);
        drop_splits_after_jumps(&cleaner);
        drop_splits_that_repeat(graph);
        fortran_lines_doubt_early(graph, outline);
    } else if (!(unit->flags & UNIT_CLANG)) {
        drop_c_splits(graph);
        drop_labels(&cleaner);
        // With the label's line gone, a split edge may match its target's new first line.
        drop_c_splits(graph);
    }
}
