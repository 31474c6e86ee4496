#include "loops/flow/fortran_lines.h"

// The procedure's END or CONTAINS, or NULL. With polymorphic variables, gfortran's own idea is
// wrong.
static const Statement *find_end(const Graph *graph, const GArray *outline)
{
    for (guint i = outline_seek(outline, graph->start.line); i < outline->len; i++)
        if (outline_at(outline, i)->kind == STATEMENT_END)
            return outline_at(outline, i);
    return NULL;
}

// The body of a PARALLEL construct is said to start at its last statement. It is given the line
// before its first instead.
static void mend_start_of_outlined(Graph *graph)
{
    FOR_EACH_BLOCK (block, graph) {
        FOR_EACH_PLACE (place, block) {
            if (place->file != graph->start.file || place->line == graph->start.line)
                continue;
            if (place->line < graph->start.line) {
                graph_doubt(graph, place->line - 1, place->line - 1);
                graph->start.line = graph->end_line = place->line - 1;
            }
            return;
        }
    }
}

// In the middle of any statement, a temporary is sized on the procedure's first line, and a
// variable in COMMON is read on the last line of the file.
static void keep_to_statements(Graph *graph, const GArray *outline)
{
    Place start = graph->start;
    // A main program need not start with PROGRAM.
    bool starts_with_code = graph_is_outlined(graph->name) ||
                            outline_head_over(outline, start.line, STATEMENT_TESTED_LOOP) ||
                            outline_head_over(outline, start.line, STATEMENT_IF);
    const Statement *end = find_end(graph, outline);
    if (!end || end->line == start.line)
        return;
    if (!graph_is_outlined(graph->name)) {
        graph->end_line = end->line;
        graph->crowded_line = end->tail;
    }
    unsigned last = end->flags & STATEMENT_STARTS_LINE ? end->line - 1 : end->line;
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_PLACE (place, block)
            if (place->file == start.file &&
                !place_within(*place, start.file, start.line + !starts_with_code, last))
                place->file = NULL;
    graph_sweep_places(graph);
}

// In an IF's condition, a call that returns an array or a string has a later line of the construct.
static void mend_calls_in_conditions(Graph *graph, const GArray *outline)
{
    FOR_EACH_BLOCK (block, graph) {
        if (block->place_count < 2 || block_jump_count(block) != 1)
            continue;
        const Block *next = &graph->blocks[block_jump(block, 0)->to];
        const Statement *test =
            outline_head_over(outline, block->places[block->place_count - 2].line, STATEMENT_IF);
        if (test && next == block + 1 && block_last_place(block).line > test->head_end &&
            place_within(block_first_place(next), graph->start.file, test->line, test->head_end))
            block->place_count--;
    }
}

// The end of a DO CONCURRENT's set-up, and its test, have a line of its body.
static void mend_concurrent_loop(Graph *graph, const Statement *loop)
{
    const char *file = graph->start.file;
    for (Block *test = graph->blocks + 1; test < graph->blocks + graph->block_count; test++) {
        Block *set_up = test - 1;
        if (set_up->place_count < 2 || block_jump_count(set_up) != 1 || test->place_count != 1 ||
            block_jump_count(test) != 2 || block_only_in(test))
            continue;
        Place *stray = &set_up->places[set_up->place_count - 1];
        if (place_within(stray[-1], file, loop->line, loop->head_end) &&
            place_within(*stray, file, loop->head_end + 1, loop->end) &&
            stray->line == test->places[0].line)
            *stray = test->places[0] = stray[-1];
    }
}

static bool may_have_code(const GArray *outline, unsigned line)
{
    return !outline_head_over(outline, line, STATEMENT_JUMP) &&
           !outline_head_over(outline, line, STATEMENT_OPEN_LOOP) &&
           !outline_head_over(outline, line, STATEMENT_SCOPE);
}

// The first of these lines that has code, or 0.
static unsigned first_work(const Graph *graph, const GArray *outline, unsigned from, unsigned to)
{
    unsigned first = 0;
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_PLACE (place, block)
            if (place_within(*place, graph->start.file, from, to) &&
                (!first || place->line < first) && may_have_code(outline, place->line))
                first = place->line;
    return first;
}

// The jump of a SELECT has no line, or that of a statement in its last case, which is false if it
// shows before `work`. The label of the first case has the line of the SELECT. Returns whether that
// line now shows before the label too: on the jump, or on the code of the selector.
static bool mend_select_head(Graph *graph, const Statement *select, unsigned work)
{
    const char *file = graph->start.file;
    unsigned heads = 0;
    FOR_EACH_BLOCK (block, graph) {
        heads +=
            block_has_line(block, file, select->line, select->head_end) && !block_is_thin(block);
        if (block_has_line(block, file, work, work))
            return heads >= 2;
        FOR_EACH_PLACE (place, block) {
            if (!place_within(*place, file, MAX(select->tail, work + 1), select->end))
                continue;
            if (block_jump_count(block) < 2) {
                place->file = NULL;
                continue;
            }
            place->line = select->line;
            // With code in one case only, this may be the jump of a SELECT inside.
            if (work < select->tail)
                return true;
        }
    }
    return false;
}

// A jump without a line would pass for the test of an IF before it that was compiled to nothing.
static void doubt_if_before(Graph *graph, const GArray *outline, unsigned from, unsigned to)
{
    FOR_EACH_BLOCK (block, graph) {
        if (!block_has_line(block, graph->start.file, from, to))
            continue;
        const Edge *in = block_only_in(block);
        unsigned line = in ? block_last_place(&graph->blocks[in->from]).line : 0;
        if (outline_head_over(outline, line, STATEMENT_IF))
            graph_doubt(graph, outline_first_line(outline, line), line);
        return;
    }
}

static void mend_select(Graph *graph, const GArray *outline, const Statement *select)
{
    unsigned work = first_work(graph, outline, select->head_end + 1, select->end);
    if (select->flags & STATEMENT_REORDERED) {
        graph_doubt(graph, select->line, select->end);
        doubt_if_before(graph, outline, select->line, select->end);
    }
    bool has_head = work && mend_select_head(graph, select, work);
    graph_sweep_places(graph);
    if (!has_head) {
        graph_doubt(graph, select->line, select->head_end);
        doubt_if_before(graph, outline, work, work);
    }
    // If only the last case has code, the jump may have its first line.
    if (work && work >= select->tail)
        graph_doubt(graph, outline_first_line(outline, work), work);
}

void fortran_lines_mend(Graph *graph, const GArray *outline)
{
    if (graph_is_outlined(graph->name))
        mend_start_of_outlined(graph);
    keep_to_statements(graph, outline);
    for (guint i = outline_seek(outline, graph->start.line); i < outline->len; i++) {
        const Statement *statement = outline_at(outline, i);
        if (!graph_owns(graph, (Place){graph->start.file, statement->line}))
            break;
        if (statement->kind == STATEMENT_SELECT)
            mend_select(graph, outline, statement);
        if (statement->flags & STATEMENT_CONCURRENT)
            mend_concurrent_loop(graph, statement);
        if (statement->flags & STATEMENT_MAKES_LOOPS)
            graph_doubt(graph, statement->line, statement->end);
    }
    mend_calls_in_conditions(graph, outline);
}

void fortran_lines_doubt_early(Graph *graph, const GArray *outline)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL); // a set of lines
    g_autoptr(GArray) rising = g_array_new(FALSE, FALSE, sizeof(unsigned));
    FOR_EACH_BLOCK (block, graph) {
        FOR_EACH_PLACE (place, block) {
            unsigned line = outline_first_line(outline, place->line);
            if (!graph_owns(graph, *place) || !may_have_code(outline, line) ||
                !g_hash_table_add(seen, GUINT_TO_POINTER(line)))
                continue;
            for (unsigned early;
                 rising->len && (early = g_array_index(rising, unsigned, rising->len - 1)) > line;
                 g_array_set_size(rising, rising->len - 1))
                graph_doubt(graph, early, early);
            g_array_append_val(rising, line);
        }
    }
}
