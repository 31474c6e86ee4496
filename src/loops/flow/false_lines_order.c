// A jump to a label may have the line of the statement before that label. gfortran's code is mostly
// in the order of the source, so the true place of a line is in the longest series of rising lines,
// and a block that has the line but jumps past that place has it falsely.
#include "loops/flow/false_lines.h"

typedef struct {
    Place *place;
    uint32_t block;
    unsigned line;   // where its statement starts
    unsigned length; // of the longest series that starts here
} Step;

// GCC lists a line only once in a block, so the order within one means nothing.
static int by_block_and_line(const void *a, const void *b)
{
    const Step *left = a, *right = b;
    if (left->block != right->block)
        return left->block < right->block ? -1 : 1;
    return (left->line > right->line) - (left->line < right->line);
}

// Jumps have no code, and that of an OpenMP loop's head is spread all around its body.
static bool is_in_order(const GArray *outline, unsigned line)
{
    guint next = outline_seek(outline, line);
    unsigned directive = next < outline->len ? outline_at(outline, next)->directive : 0;
    return !(directive && directive <= line) && !outline_head_over(outline, line, STATEMENT_JUMP);
}

static GArray *list_steps(const Graph *graph, const GArray *outline)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    FOR_EACH_BLOCK (block, graph) {
        FOR_EACH_PLACE (place, block) {
            Step step = {place, block - graph->blocks, outline_first_line(outline, place->line), 0};
            if (graph_owns(graph, *place) && is_in_order(outline, step.line))
                g_array_append_val(steps, step);
        }
    }
    g_array_sort(steps, by_block_and_line);
    return steps;
}

// Sets each step's length, and returns the greatest.
static unsigned measure_series(GArray *steps)
{
    // For each length, the highest line that such a series starts with. They fall.
    g_autofree unsigned *highest = g_new(unsigned, steps->len);
    unsigned longest = 0;
    for (guint i = steps->len; i-- > 0;) {
        Step *step = &g_array_index(steps, Step, i);
        unsigned low = 0, high = longest;
        while (low < high) {
            unsigned middle = (low + high) / 2;
            if (highest[middle] > step->line)
                low = middle + 1;
            else
                high = middle;
        }
        highest[low] = step->line;
        step->length = low + 1;
        longest = MAX(longest, step->length);
    }
    return longest;
}

static bool jumps_past(const Graph *graph, const Step *from, const Step *to)
{
    const Block *block = &graph->blocks[from->block];
    if (from->block >= to->block || block_jump_count(block) != 1)
        return false;
    uint32_t target = block_jump(block, 0)->to;
    return target > to->block || (target < from->block && block_is_thin(block));
}

// Returns a table from lines to their steps in the series.
static GHashTable *find_true_places(GArray *steps)
{
    GHashTable *places = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0, line = 0, length = measure_series(steps); i < steps->len; i++) {
        Step *step = &g_array_index(steps, Step, i);
        if (step->length == length && step->line > line) {
            line = step->line;
            length--;
            g_hash_table_insert(places, GUINT_TO_POINTER(line), step);
        }
    }
    return places;
}

// If a statement is dead code, or those before it are, a false place fits the series too. It then
// stands at the end of a block that jumps away, with a jump of the source just before it.
static bool may_follow_dead_code(const Graph *graph, const GArray *outline, const Step *step)
{
    const Block *block = &graph->blocks[step->block];
    if (step->place == block->places || step->place != &block->places[block->place_count - 1] ||
        block_jump_count(block) != 1 || block_jump(block, 0)->to == step->block + 1)
        return false;
    for (guint i = outline_seek(outline, step->place[-1].line + 1);
         i < outline->len && outline_at(outline, i)->line < step->line; i++)
        if (outline_at(outline, i)->kind == STATEMENT_JUMP)
            return true;
    return false;
}

void drop_early_lines(Graph *graph, const GArray *outline)
{
    g_autoptr(GArray) steps = list_steps(graph, outline);
    g_autoptr(GHashTable) true_places = find_true_places(steps);
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        const Step *truth = g_hash_table_lookup(true_places, GUINT_TO_POINTER(step->line));
        // Alone in a block and out of order, a line is a split edge's or the common return's.
        const Block *block = &graph->blocks[step->block];
        bool is_alone = block->place_count == 1 && block_jump_count(block) == 1;
        bool is_early = truth && jumps_past(graph, step, truth);
        // After other code, it may be true all the same: GCC joins a block to the only one before
        // it.
        if (is_early ? step->place != block->places
                     : (!truth || step == truth) && may_follow_dead_code(graph, outline, step))
            graph_doubt(graph, step->line, step->line);
        if (is_early || (!truth && is_alone))
            step->place->file = NULL;
    }
    graph_sweep_places(graph);
}
