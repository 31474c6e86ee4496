// A loop with a test on top passes its header once more than it starts its body, unless it is left
// from within. So the iterations are the edges that lead from the test to the body, and what
// differs between compilers is how to find where the test ends.
#include "loops/flow/trips.h"

static const Block *block_at(const Nest *nest, uint32_t index)
{
    return &nest->graph->blocks[index];
}

static void count_entries(const Nest *nest, const NestLoop *loop, Trips *trips)
{
    for (guint i = 0; i < loop->blocks->len; i++) {
        FOR_EACH_IN (edge, block_at(nest, nest_loop_block(loop, i))) {
            const NestLoop *closed = nest_closed_by(nest, edge);
            if (!nest_contains(nest, loop, edge->from) || (closed && closed->depth < loop->depth)) {
                trips->entries += edge->count;
            }
        }
    }
}

// With no test on top, the body starts at the header, except when an inner loop goes back there.
static void count_header(const Nest *nest, const NestLoop *loop, Trips *trips)
{
    const Block *header = block_at(nest, loop->header);
    trips->body = loop->header;
    trips->iterations = header->count;
    FOR_EACH_IN (edge, header) {
        const NestLoop *closed = nest_closed_by(nest, edge);
        if (closed && closed->depth > loop->depth)
            trips->iterations -= MIN((uint64_t)edge->count, trips->iterations);
    }
}

// Clang names the first block of the body.
static bool count_named_body(const Nest *nest, const NestLoop *loop, Trips *trips)
{
    for (guint i = 0; i < loop->blocks->len; i++) {
        uint32_t index = nest_loop_block(loop, i);
        const Block *block = block_at(nest, index);
        if (block->role == ROLE_LOOP_BODY && nest->innermost[index] == loop) {
            trips->iterations = block->count;
            trips->body = index;
            return true;
        }
    }
    return false;
}

// The blocks of a loop's test, gathered from its header on.
typedef struct {
    const Nest *nest;
    const NestLoop *loop;
    GHashTable *blocks;
    unsigned exits;
    bool ends_loop; // a block that leaves the loop also goes back to the header
} LoopTest;

static bool test_has(const LoopTest *test, uint32_t block)
{
    return g_hash_table_contains(test->blocks, GUINT_TO_POINTER(block));
}

static bool test_reaches(const LoopTest *test, uint32_t block)
{
    FOR_EACH_IN (edge, block_at(test->nest, block))
        if (edge_is_jump(edge) && test_has(test, edge->from))
            return true;
    return block == test->loop->header;
}

static void test_add(LoopTest *test, uint32_t block)
{
    g_hash_table_add(test->blocks, GUINT_TO_POINTER(block));
    bool leaves = false, returns = false;
    FOR_EACH_OUT (edge, block_at(test->nest, block)) {
        const Block *target = block_at(test->nest, edge->to);
        bool only_passes = !target->place_count && block_is_thin(target);
        leaves |= edge_is_jump(edge) && !nest_contains(test->nest, test->loop, edge->to);
        returns |= (only_passes ? target->out->to : edge->to) == test->loop->header;
    }
    test->exits += leaves;
    test->ends_loop |= leaves && returns;
}

static void count_from_test(const LoopTest *test, Trips *trips)
{
    const NestLoop *loop = test->loop;
    trips->body = loop->header;
    for (guint i = 0; i < loop->blocks->len; i++) {
        if (!test_has(test, nest_loop_block(loop, i)))
            continue;
        FOR_EACH_OUT (edge, block_at(test->nest, nest_loop_block(loop, i))) {
            if (edge_is_jump(edge) && nest_contains(test->nest, loop, edge->to) &&
                (edge->to == loop->header || !test_has(test, edge->to))) {
                trips->iterations += edge->count;
                trips->body = edge->to;
            }
        }
    }
}

// Whether the body stands before the header: GCC's C loops, and loops entered by a goto.
static bool is_rotated(const Nest *nest, const NestLoop *loop)
{
    if (nest_loop_block(loop, 0) == loop->header || loop->shares_header)
        return false;
    bool may_rotate = !loop->statement || loop->statement->kind == STATEMENT_GOTO_LOOP ||
                      loop->statement->directive;
    if (loop->is_tested && !(nest->unit->flags & UNIT_FORTRAN))
        return true;
    // Other blocks there may be only the back edges, split.
    for (guint i = 0; nest_loop_block(loop, i) != loop->header; i++) {
        const Block *block = block_at(nest, nest_loop_block(loop, i));
        bool has_code =
            block->place_count && !outline_head_over(unit_outline(nest->unit, loop->file),
                                                     block->places[0].line, STATEMENT_JUMP);
        if (!block_is_thin(block) || (has_code && may_rotate))
            return true;
    }
    return false;
}

// The statement that may be a test on top: the loop's own, or an IF that starts a loop of GOTOs.
static const Statement *top_statement(const Nest *nest, const NestLoop *loop)
{
    const Statement *statement = loop->statement;
    if (loop->is_tested)
        return statement;
    if (statement->kind != STATEMENT_GOTO_LOOP)
        return NULL;
    return outline_first_if(unit_outline(nest->unit, loop->file), statement);
}

// In Fortran, nothing else but OpenMP branches without a line.
static bool is_select_jump(const Nest *nest, uint32_t index)
{
    const Block *block = block_at(nest, index);
    return nest->unit->flags & UNIT_FORTRAN && !block->place_count && block_jump_count(block) >= 2;
}

// Returns whether the loop starts with a test.
static bool gather_top_test(LoopTest *test)
{
    const NestLoop *loop = test->loop;
    // The loops that gfortran makes of array expressions have one, on their line.
    Statement implied = {.flags = STATEMENT_BODY_ON_HEAD, .head_end = loop->last_line};
    const Statement *head = loop->statement ? top_statement(test->nest, loop)
                            : test->nest->unit->flags & UNIT_FORTRAN ? &implied
                                                                     : NULL;
    if (!head || loop->shares_header)
        return false;
    unsigned first = loop->statement ? statement_start(loop->statement) : loop->first_line;
    unsigned most_exits = head->flags & STATEMENT_BODY_ON_HEAD && !(head->flags & STATEMENT_EMPTY)
                              ? 1 + head->operators
                              : UINT32_MAX;
    for (guint i = 0; i < loop->blocks->len && test->exits < most_exits; i++) {
        uint32_t block = nest_loop_block(loop, i);
        // A condition with SUM or ANY holds a loop.
        const NestLoop *inner = test->nest->innermost[block];
        if ((inner == loop || !inner->statement) && test_reaches(test, block) &&
            (head->directive || !is_select_jump(test->nest, block)) &&
            block_lies_within(block_at(test->nest, block), loop->file, first, head->head_end))
            test_add(test, block);
    }
    return test->exits && (!test->ends_loop || head->flags & STATEMENT_EMPTY);
}

// gfortran's DO with a step, and an OpenMP loop, are skipped by a test before them if they have no
// trips. So they were entered as often as the first block of their head ran.
static void count_guarded_entries(const Nest *nest, const NestLoop *loop, Trips *trips)
{
    const Statement *statement = loop->statement;
    const NestLoop *outer = loop;
    while (outer->parent && outer->parent->is_scaffolding)
        outer = outer->parent;
    if (!statement->directive && !(statement->flags & STATEMENT_STARTS_LINE))
        return;
    for (uint32_t index = BLOCK_FIRST; index < nest_loop_block(outer, 0); index++) {
        const Block *block = block_at(nest, index);
        if (nest->innermost[index] == outer->parent &&
            block_has_line(block, loop->file, statement_start(statement), statement->head_end)) {
            trips->entries = block->count;
            return;
        }
    }
}

static bool is_doubtful(const Nest *nest, const NestLoop *loop)
{
    unsigned line = loop->statement ? loop->statement->line : loop->first_line;
    if (graph_doubts(nest->graph, (Place){loop->file, line}))
        return true;
    if (loop->statement || nest->unit->flags & UNIT_CLANG)
        return false;
    // In Fortran, only a loop within one statement can be without a DO or a label.
    if (nest->unit->flags & UNIT_FORTRAN)
        return outline_first_line(unit_outline(nest->unit, loop->file), loop->last_line) >
               loop->first_line;
    // In a macro, GCC's `while (c);` looks like `do ...; while (c)`.
    return loop->first_line == loop->last_line && !is_rotated(nest, loop);
}

Trips trips_count(const Nest *nest, const NestLoop *loop)
{
    Trips trips = {.uncertain = is_doubtful(nest, loop)};
    count_entries(nest, loop, &trips);
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    LoopTest test = {.nest = nest, .loop = loop, .blocks = blocks};
    bool guarded = loop->statement && loop->statement->directive;
    if (count_named_body(nest, loop, &trips)) {
        // It needs no test.
    } else if (is_rotated(nest, loop)) {
        for (guint i = 0; i < loop->blocks->len; i++)
            if (nest_loop_block(loop, i) >= loop->header &&
                test_reaches(&test, nest_loop_block(loop, i)))
                test_add(&test, nest_loop_block(loop, i));
        count_from_test(&test, &trips);
    } else if (gather_top_test(&test)) {
        count_from_test(&test, &trips);
    } else {
        count_header(nest, loop, &trips);
        guarded |= loop->is_tested && nest->unit->flags & UNIT_FORTRAN;
    }
    if (guarded) {
        count_guarded_entries(nest, loop, &trips);
        trips.uncertain |= loop->statement->line == nest->graph->crowded_line;
    }
    return trips;
}
