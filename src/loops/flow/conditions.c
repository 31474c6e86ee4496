// With && and ||, a condition is several blocks. Together they have two ways out, and the last of
// them lists the way for "true" first.
#include "loops/flow/conditions.h"

typedef struct {
    const Nest *nest;
    const Graph *graph;
    const char *file;
    const Statement *statement;
    const NestLoop *around; // the loop that the IF is in, or NULL
    GArray *blocks;         // uint32_t
    GArray *outlets;        // uint32_t: where they jump to, each once
} IfCondition;

// Looks through the blocks that are only a split edge.
static uint32_t destination(const Graph *graph, const Edge *edge)
{
    const Block *block = &graph->blocks[edge->to];
    return !block->place_count && block_is_thin(block) ? block->out->to : edge->to;
}

static bool ends_in_head(const IfCondition *condition, const Block *block)
{
    return place_within(block_last_place(block), condition->file, condition->statement->line,
                        condition->statement->head_end);
}

static int position_in(const GArray *blocks, uint32_t block)
{
    for (guint i = 0; i < blocks->len; i++)
        if (g_array_index(blocks, uint32_t, i) == block)
            return (int)i;
    return -1;
}

// In Fortran, a condition with SUM or ANY holds a loop.
static bool is_in_inner_loop(const IfCondition *condition, uint32_t block)
{
    const NestLoop *loop = condition->nest->innermost[block];
    return loop && !loop->statement &&
           loop->depth > (condition->around ? condition->around->depth : 0);
}

static void add_block(IfCondition *condition, uint32_t block)
{
    int outlet = position_in(condition->outlets, block);
    if (outlet >= 0)
        g_array_remove_index(condition->outlets, outlet);
    g_array_append_val(condition->blocks, block);
    FOR_EACH_OUT (edge, &condition->graph->blocks[block]) {
        uint32_t target = destination(condition->graph, edge);
        bool repeats = target <= block && is_in_inner_loop(condition, target);
        if (edge_is_jump(edge) && !repeats && position_in(condition->outlets, target) < 0)
            g_array_append_val(condition->outlets, target);
    }
}

// The earliest outlet after `last` that may be more of the condition, or 0.
static uint32_t next_block(const IfCondition *condition, uint32_t last)
{
    uint32_t next = 0;
    for (guint i = 0; i < condition->outlets->len; i++) {
        uint32_t index = g_array_index(condition->outlets, uint32_t, i);
        const Block *block = &condition->graph->blocks[index];
        const NestLoop *loop = condition->nest->innermost[index];
        if (index > last &&
            !(loop && loop->header == index && !is_in_inner_loop(condition, index)) &&
            (!next || index < next) && (!block->place_count || ends_in_head(condition, block)))
            next = index;
    }
    return next;
}

static uint64_t count_into(const IfCondition *condition, guint blocks, uint32_t target)
{
    uint64_t count = 0;
    for (guint i = 0; i < blocks; i++)
        FOR_EACH_OUT (edge,
                      &condition->graph->blocks[g_array_index(condition->blocks, uint32_t, i)])
            if (edge_is_jump(edge) && destination(condition->graph, edge) == target)
                count += edge->count;
    return count;
}

// `ends` holds each number of blocks at which the condition could end. If more of the line follows
// it, the graph cannot tell `if (a && b) x` from `if (a) if (b) x`, so the text must.
static guint choose_end(const GArray *ends, const Statement *statement)
{
    if (!ends->len)
        return 0;
    guint shortest = g_array_index(ends, guint, 0);
    guint longest = g_array_index(ends, guint, ends->len - 1);
    unsigned flags = statement->flags;
    if (ends->len == 1 || !(flags & (STATEMENT_BODY_BRANCHES | STATEMENT_BODY_MAY_BRANCH)))
        return longest;
    if (!statement->operators && !(flags & STATEMENT_HEAD_MAY_BRANCH))
        return shortest;
    return !(flags & STATEMENT_BODY_BRANCHES) && ends->len <= 1 + statement->operators ? longest
                                                                                       : 0;
}

// If an IF does nothing, the compiler drops the last test of `a && b`, and what is left of `b`
// looks like the body of `if (a)`.
static bool may_be_rest_of_condition(const IfCondition *condition, uint32_t arm, uint32_t other)
{
    const Block *block = &condition->graph->blocks[arm];
    unsigned flags = condition->statement->flags;
    bool may_be_body = flags & STATEMENT_BODY_ON_HEAD && !(flags & STATEMENT_BODY_MAY_BRANCH);
    return !may_be_body && block->out_count == 1 && ends_in_head(condition, block) &&
           destination(condition->graph, block->out) == other;
}

// gfortran may free a scope's variables on the line of its last statement, with tests of its own.
static bool may_be_clean_up(const IfCondition *condition)
{
    const Statement *statement = condition->statement;
    return condition->nest->unit->flags & UNIT_FORTRAN &&
           (statement->flags & STATEMENT_BODY_ON_HEAD || statement->then_jump);
}

static bool count_by_shape(IfCondition *condition, uint32_t start, Outcomes *outcomes)
{
    enum { MOST_BLOCKS = 1000 };
    const Graph *graph = condition->graph;
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(guint));
    guint before_merge = 0;
    for (uint32_t index = start; index; index = next_block(condition, index)) {
        if (condition->blocks->len == MOST_BLOCKS)
            return false;
        add_block(condition, index);
        // C++ may work a condition out into a variable, and then test that.
        if (condition->outlets->len == 1 &&
            !(condition->statement->flags & STATEMENT_BODY_BRANCHES))
            before_merge = ends->len;
        if (condition->outlets->len == 2 && block_jump_count(&graph->blocks[index]) == 2 &&
            ends_in_head(condition, &graph->blocks[index]) && !is_in_inner_loop(condition, index)) {
            if (before_merge && may_be_clean_up(condition))
                return false;
            g_array_remove_range(ends, 0, before_merge);
            g_array_append_val(ends, condition->blocks->len);
            before_merge = 0;
        }
    }
    guint end = choose_end(ends, condition->statement);
    if (!end)
        return false;
    const Block *last = &graph->blocks[g_array_index(condition->blocks, uint32_t, end - 1)];
    uint32_t when_true = destination(graph, block_jump(last, 0));
    uint32_t when_false = destination(graph, block_jump(last, 1));
    if (ends->len <= condition->statement->operators &&
        (may_be_rest_of_condition(condition, when_true, when_false) ||
         may_be_rest_of_condition(condition, when_false, when_true)))
        return false;
    outcomes->when_true = count_into(condition, end, when_true);
    outcomes->when_false = count_into(condition, end, when_false);
    return true;
}

// Clang names the first block of the arm, which follows the condition.
static bool count_by_role(const IfCondition *condition, uint32_t start, Outcomes *outcomes)
{
    const Graph *graph = condition->graph;
    for (uint32_t index = start + 1; index < graph->block_count; index++) {
        const Block *block = &graph->blocks[index];
        if (block->role == ROLE_THEN) {
            outcomes->when_true = block->count;
            return block->first_in &&
                   ends_in_head(condition, &graph->blocks[block->first_in->from]);
        }
    }
    return false;
}

bool condition_count(const Nest *nest, uint32_t start, const char *file, const Statement *statement,
                     Outcomes *outcomes)
{
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) outlets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    IfCondition condition = {nest,   nest->graph, file, statement, nest->innermost[start],
                             blocks, outlets};
    *outcomes = (Outcomes){0};
    if (statement->flags & STATEMENT_HEAD_ONLY_JUMPS)
        return false;
    return nest->unit->flags & UNIT_CLANG ? count_by_role(&condition, start, outcomes)
                                          : count_by_shape(&condition, start, outcomes);
}
