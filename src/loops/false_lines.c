// GCC gives some blocks a line that has no code in them, mostly that of a label. To count a jump it
// splits the edge, and the new block gets the line of the label that the jump goes to; in Fortran,
// that is the line of the statement before the label. Taken at their word, such blocks make `K = 0`
// before a GOTO loop run once for each trip.
#include "loops/nest.h"

struct cleaner {
    const Unit *unit;
    struct graph *graph;
};

bool graph_owns(const struct graph *graph, struct place place)
{
    // An OpenMP body is said to end where it starts.
    unsigned last = graph->end_line > graph->start.line ? graph->end_line : UINT32_MAX;
    return place_within(place, graph->start.file, graph->start.line, last);
}

static unsigned first_line(const struct block *block)
{
    return block->place_count ? block->places[0].line : 0;
}

static void drop_first_line(struct block *block)
{
    block->places++;
    block->place_count--;
}

static const struct statement *head_over(const struct cleaner *cleaner, struct place place,
                                         enum statement_kind kind)
{
    return outline_head_over(unit_outline(cleaner->unit, place.file), place.line, kind);
}

// The block after a branch, if the branch leads there and it has a line; else NULL.
static const struct block *first_arm(const struct graph *graph, const struct block *branch)
{
    if (block_jump_count(branch) >= 2)
        FOR_EACH_OUT (edge, branch)
            if (&graph->blocks[edge->to] == branch + 1 && branch[1].place_count)
                return branch + 1;
    return NULL;
}

// The SELECT CASE that this branch may be the jump of: its first arm starts with that line.
static const struct statement *select_after(const struct cleaner *cleaner,
                                            const struct block *branch)
{
    const struct graph *graph = cleaner->graph;
    const struct block *arm = first_arm(graph, branch);
    const struct statement *select =
        arm ? head_over(cleaner, arm->places[0], STATEMENT_SELECT) : NULL;
    if (!select || select->flags & STATEMENT_IDLE)
        return NULL;
    // A selector with a call or a SUM in it takes several blocks, and the arm may be one of those.
    unsigned onward =
        block_jump_count(arm) == 1 ? first_line(&graph->blocks[block_jump(arm, 0)->to]) : 0;
    if (onward >= select->line && onward <= select->head_end &&
        block_last_place(arm).line <= select->head_end)
        return NULL;
    // Only such a jump has a later line than its own first arm, so then the arm is the jump.
    const struct block *inner = first_arm(graph, arm);
    if (inner && first_line(inner) < block_last_place(arm).line &&
        !head_over(cleaner, inner->places[0], STATEMENT_SELECT))
        return NULL;
    return select;
}

// Each case starts with the line of the statement before it. `fewest` lines tell that it has one.
static void drop_case_labels(struct graph *graph, const struct block *branch, const char *file,
                             const struct statement *select, uint32_t fewest)
{
    FOR_EACH_OUT (edge, branch) {
        struct block *target = &graph->blocks[edge->to];
        if (target->place_count >= (block_only_in(target) ? fewest : 2) &&
            place_within(target->places[0], file, select->line, select->end))
            drop_first_line(target);
    }
}

// The jump has no line, or any line of the construct. It takes over the first case's label, which
// is next in the graph's array of lines and has the line of the SELECT.
static void clean_select(struct graph *graph, struct block *branch, const struct statement *select)
{
    struct place *head = branch[1].places;
    if (place_within(block_last_place(branch), head->file, select->line, select->end))
        branch->places[branch->place_count - 1] = *head;
    branch->places = head - branch->place_count;
    branch->place_count++;
    drop_case_labels(graph, branch, head->file, select, 1);
}

// No case has the line of the SELECT if the first only jumps away, or if the selector is logical.
// Then the jump is the first branch whose line, or whose first arm's, comes right after a SELECT.
static void clean_unlabelled_select(const struct cleaner *cleaner, struct block *branch,
                                    GHashTable *jumps)
{
    const struct block *arm = first_arm(cleaner->graph, branch);
    if (!arm)
        return;
    struct place first = arm->places[0], last = block_last_place(branch);
    bool is_arm_first =
        first.line < last.line || (block_jump_count(branch) > 2 && first.line > last.line);
    unsigned line = is_arm_first ? first.line : last.line;
    const GArray *outline = unit_outline(cleaner->unit, first.file);
    guint next = outline ? outline_seek(outline, line + !is_arm_first) : 0;
    const struct statement *select = next ? outline_at(outline, next - 1) : NULL;
    if (!select || select->kind != STATEMENT_SELECT || select->flags & STATEMENT_IDLE ||
        line <= select->head_end || line > select->end || g_hash_table_contains(jumps, select))
        return;
    if (place_within(last, first.file, line, select->end))
        branch->places[branch->place_count - 1].line = select->line;
    g_hash_table_insert(jumps, (void *)select, NULL);
    drop_case_labels(cleaner->graph, branch, first.file, select, 2);
}

static void clean_selects(const struct cleaner *cleaner)
{
    struct graph *graph = cleaner->graph;
    // Of the branches before the line of a SELECT, the earlier ones lead to its selector.
    g_autoptr(GHashTable) jumps = g_hash_table_new(NULL, NULL); // statement -> block
    FOR_EACH_BLOCK (block, graph)
        g_hash_table_insert(jumps, (void *)select_after(cleaner, block), block);
    FOR_EACH_BLOCK (block, graph) {
        const struct statement *select = select_after(cleaner, block);
        if (select && g_hash_table_lookup(jumps, select) == block)
            clean_select(graph, block, select);
        else
            clean_unlabelled_select(cleaner, block, jumps);
    }
}

// Whether a block with this line of the loop is inside it, not before it.
static bool is_inside(const struct cleaner *cleaner, const struct statement *loop, unsigned line)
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
        const struct statement *statement = outline_at(outline, i);
        if (statement->kind == STATEMENT_SELECT && statement->end >= from)
            return to > statement->end || to < statement->line;
    }
    return false;
}

// Whether the first line of a block where ways meet is that of only one of them. A loop that starts
// a function or a case has the line of that in its header.
static bool starts_with_label(const struct cleaner *cleaner, const struct block *block)
{
    if (block->place_count < 2 || block_only_in(block))
        return false;
    struct place first = block->places[0], second = block->places[1];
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
static const struct block *split_from(const struct graph *graph, const struct block *block)
{
    if (!block_is_thin(block) || !block->place_count)
        return NULL;
    const struct block *source = &graph->blocks[block_only_in(block)->from];
    return source->out_count >= 2 && block_last_place(source).line != first_line(block) ? source
                                                                                        : NULL;
}

static bool runs_on(const struct graph *graph, const struct block *block)
{
    return first_line(&graph->blocks[block->out->to]) == first_line(block);
}

// Whether the source says that the way into this block is a jump to a label.
static bool follows_jump(const struct cleaner *cleaner, const struct block *block,
                         const struct block *source)
{
    if (block_jump_count(source) != 2)
        return false;
    struct place place = block_last_place(source);
    unsigned line = first_line(block);
    const struct statement *test = head_over(cleaner, place, STATEMENT_IF);
    if (test && test->flags & STATEMENT_HEAD_ONLY_JUMPS)
        return true;
    if (block_jump(source, 0) != block_only_in(block))
        return test && test->else_jump;
    const struct statement *loop = head_over(cleaner, place, STATEMENT_TESTED_LOOP);
    if (!test || !test->then_jump)
        return loop && line <= loop->end;
    // The label's line is after the IF only if a statement stands between them.
    const struct block *other = &cleaner->graph->blocks[block_jump(source, 1)->to];
    return line <= test->then_jump || test->else_jump ||
           (other > source && first_line(other) <= line);
}

static void clean_fortran_splits(const struct cleaner *cleaner)
{
    const struct graph *graph = cleaner->graph;
    // For each line, the least distance from a branch to a block with it: 0 if that is surely code.
    g_autoptr(GHashTable) nearest = g_hash_table_new(NULL, NULL);
    g_autofree unsigned *distances = g_new0(unsigned, graph->block_count);
    FOR_EACH_BLOCK (block, graph) {
        const struct block *source = split_from(graph, block);
        unsigned *distance = &distances[block - graph->blocks];
        if (source && !runs_on(graph, block) && follows_jump(cleaner, block, source))
            block->place_count = 0;
        else if (source && !runs_on(graph, block))
            *distance = first_line(block) - block_last_place(source).line;
        for (uint32_t i = 0; i < block->place_count; i++) {
            void *line = GUINT_TO_POINTER(block->places[i].line), *known;
            if (!g_hash_table_lookup_extended(nearest, line, NULL, &known) ||
                *distance < GPOINTER_TO_UINT(known))
                g_hash_table_insert(nearest, line, GUINT_TO_POINTER(*distance));
        }
    }
    FOR_EACH_BLOCK (block, graph)
        if (distances[block - graph->blocks] >
            GPOINTER_TO_UINT(g_hash_table_lookup(nearest, GUINT_TO_POINTER(first_line(block)))))
            block->place_count = 0;
}

// In C, the label's line is the first of the block that it labels.
static void clean_c_splits(const struct cleaner *cleaner)
{
    const struct graph *graph = cleaner->graph;
    FOR_EACH_BLOCK (block, graph)
        if (split_from(graph, block) && runs_on(graph, block))
            block->place_count = 0;
}

// gfortran may say that a procedure with polymorphic variables ends at one of its first statements.
static void extend_to_last_line(struct graph *graph)
{
    unsigned last = 0;
    FOR_EACH_BLOCK (block, graph)
        for (uint32_t i = 0; i < block->place_count; i++)
            if (block->places[i].file == graph->start.file)
                last = MAX(last, block->places[i].line);
    if (graph->end_line > graph->start.line && graph->end_line < last)
        graph->end_line = last + 1;
}

// gfortran sizes a temporary on the procedure's first line, even in the middle of a loop.
static void drop_start_line(const struct cleaner *cleaner)
{
    struct graph *graph = cleaner->graph;
    struct place start = graph->start;
    // A main program need not start with PROGRAM.
    if (graph->end_line <= start.line || graph_is_outlined(graph->name) ||
        head_over(cleaner, start, STATEMENT_TESTED_LOOP) || head_over(cleaner, start, STATEMENT_IF))
        return;
    FOR_EACH_BLOCK (block, graph) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < block->place_count; i++)
            if (!place_within(block->places[i], start.file, start.line, start.line))
                block->places[kept++] = block->places[i];
        block->place_count = kept;
    }
}

// In an IF's condition, a call that returns an array or a string has a later line of the construct.
static void clean_calls_in_conditions(const struct cleaner *cleaner)
{
    const struct graph *graph = cleaner->graph;
    FOR_EACH_BLOCK (block, graph) {
        if (block->place_count < 2 || block_jump_count(block) != 1)
            continue;
        const struct block *next = &graph->blocks[block_jump(block, 0)->to];
        const struct statement *test =
            head_over(cleaner, block->places[block->place_count - 2], STATEMENT_IF);
        if (test && next == block + 1 && block_last_place(block).line > test->head_end &&
            first_line(next) >= test->line && first_line(next) <= test->head_end)
            block->place_count--;
    }
}

// The end of a DO CONCURRENT's set-up, and its test, have a line of its body.
static void clean_concurrent_loops(const struct cleaner *cleaner)
{
    const struct graph *graph = cleaner->graph;
    for (struct block *block = graph->blocks; block + 1 < graph->blocks + graph->block_count;
         block++) {
        struct block *test = block + 1;
        if (block->place_count < 2 || block_jump_count(block) != 1 || test->place_count != 1 ||
            block_jump_count(test) != 2 || block_only_in(test))
            continue;
        struct place *stray = &block->places[block->place_count - 1];
        const struct statement *loop = head_over(cleaner, stray[-1], STATEMENT_TESTED_LOOP);
        if (loop && loop->flags & STATEMENT_CONCURRENT && stray->line == first_line(test) &&
            place_within(*stray, stray[-1].file, loop->head_end + 1, loop->end))
            *stray = test->places[0] = stray[-1];
    }
}

void graph_clean_lines(const Unit *unit, struct graph *graph)
{
    if (unit->flags & UNIT_CLANG)
        return;
    struct cleaner cleaner = {unit, graph};
    if (unit->flags & UNIT_FORTRAN) {
        extend_to_last_line(graph);
        clean_concurrent_loops(&cleaner);
        clean_selects(&cleaner);
        drop_start_line(&cleaner);
        clean_calls_in_conditions(&cleaner);
    } else {
        clean_c_splits(&cleaner);
    }
    FOR_EACH_BLOCK (block, graph)
        while (starts_with_label(&cleaner, block))
            drop_first_line(block);
    if (unit->flags & UNIT_FORTRAN)
        clean_fortran_splits(&cleaner);
    else
        clean_c_splits(&cleaner); // again: a split may have the line that is first only now
}
