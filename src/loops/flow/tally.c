// A statement may spread over many blocks, and its count is that of the first. Adding blocks up,
// as gcov does, counts the trips of a loop on the line, or the arms of a condition, too.
#include "loops/flow/tally.h"

#include "loops/flow/conditions.h"
#include "loops/flow/trips.h"

typedef struct {
    LineTally tally;
    uint32_t block;           // where its first statement starts
    const Statement *body_if; // the IF that starts the body of a loop on this line
    uint32_t body;            // and its block
    bool from_loops;          // its count is that of the loop that starts it
} TalliedLine;

static guint place_hash(const void *key)
{
    const Place *place = key;
    return g_direct_hash(place->file) + place->line;
}

static gboolean place_equal(const void *a, const void *b)
{
    const Place *left = a, *right = b;
    return left->file == right->file && left->line == right->line;
}

static TalliedLine *line_at(GHashTable *lines, Place place)
{
    TalliedLine *line = g_hash_table_lookup(lines, &place);
    if (!line) {
        line = g_new0(TalliedLine, 1);
        line->tally = (LineTally){.place = place, .uncertain = true};
        g_hash_table_insert(lines, &line->tally.place, line);
    }
    return line;
}

// Whether the line goes on from a block before this one.
static bool continues(const Graph *graph, const Block *block, Place place)
{
    FOR_EACH_IN (edge, block)
        if (block_has_line(&graph->blocks[edge->from], place.file, place.line, place.line))
            return true;
    return false;
}

// Compilers are careless about which line of a statement its code is on, so it all counts as the
// first. A lambda is not part of the statement that it stands in.
static Place start_of_statement(const Nest *nest, Place place)
{
    unsigned first = outline_first_line(unit_outline(nest->unit, place.file), place.line);
    bool is_ours = graph_owns(nest->graph, place) && first > nest->graph->start.line;
    return is_ours ? (Place){place.file, first} : place;
}

// A Fortran jump has no code, and its line strays to labels and to the procedure's one return. It
// is in its place only if it follows straight on from the statement before it.
static bool is_stray_jump(const Nest *nest, const Block *block, uint32_t index)
{
    Place place = block->places[index];
    const Statement *jump =
        outline_head_over(unit_outline(nest->unit, place.file), place.line, STATEMENT_JUMP);
    if (!jump || !(jump->flags & STATEMENT_STARTS_LINE))
        return false;
    const Edge *in = block_only_in(block);
    const Block *source = in ? &nest->graph->blocks[in->from] : NULL;
    Place before = index                                     ? block->places[index - 1]
                   : source && block_jump_count(source) == 1 ? block_last_place(source)
                                                             : (Place){0};
    return !jump->tail || !place_within(before, place.file, jump->tail, jump->line - 1);
}

static void add_blocks(const Nest *nest, GHashTable *lines)
{
    const Graph *graph = nest->graph;
    // GCC puts the function's first line into its first block, even if that starts a loop.
    const Edge *call = block_jump(&graph->blocks[BLOCK_ENTRY], 0);
    if (call)
        *line_at(lines, graph->start) =
            (TalliedLine){{.place = graph->start, .count = call->count}, .block = call->to};
    for (uint32_t index = BLOCK_FIRST; index < graph->block_count; index++) {
        const Block *block = &graph->blocks[index];
        for (uint32_t i = 0; i < block->place_count; i++) {
            if (is_stray_jump(nest, block, i))
                continue;
            TalliedLine *line = line_at(lines, start_of_statement(nest, block->places[i]));
            if (!line->block) {
                line->block = index;
                line->tally.count = block->count;
                line->tally.uncertain = false;
            } else if (!graph_owns(graph, block->places[i]) && line->block != index &&
                       !continues(graph, block, block->places[i])) {
                line->tally.count += block->count; // another copy of what must be inlined
            }
        }
    }
}

// In `} else if (c)` and `} while (c)`, the brace may have code, which comes first. Moves the line
// on to the start of its test.
static void skip_brace(const Graph *graph, TalliedLine *line, unsigned last_line)
{
    enum { FURTHEST_BLOCK = 1000 };
    Place place = line->tally.place;
    uint32_t index = line->block, end = MIN(graph->block_count, index + FURTHEST_BLOCK);
    while (index < end && !(block_jump_count(&graph->blocks[index]) == 2 &&
                            place_within(block_last_place(&graph->blocks[index]), place.file,
                                         place.line, last_line)))
        index++;
    if (!line->block || index == end)
        return;
    for (const Edge *in; (in = block_only_in(&graph->blocks[index])) && in->from < index &&
                         place_within(block_last_place(&graph->blocks[in->from]), place.file,
                                      place.line, last_line);)
        index = in->from;
    line->block = index;
    line->tally.count = graph->blocks[index].count;
}

static void add_loop_statement(const Nest *nest, GHashTable *lines, const NestLoop *loop,
                               TalliedLine *line, const Trips *trips)
{
    Place tail = {loop->file, loop->statement->tail};
    if (tail.line > loop->statement->line && g_hash_table_contains(lines, &tail))
        skip_brace(nest->graph, line_at(lines, tail), loop->statement->end);
    if (!line->body_if) {
        line->body_if = outline_first_if(unit_outline(nest->unit, loop->file), loop->statement);
        line->body = trips->body;
    }
}

// Whether the loop's first line is its head, and not a part of its body. GCC puts the test of a
// loop that a macro hides after the body.
static bool has_head(const Nest *nest, const NestLoop *loop)
{
    if (loop->statement)
        return loop->statement->kind != STATEMENT_GOTO_LOOP;
    return loop->first_line == loop->last_line ||
           (nest_loop_block(loop, 0) != loop->header &&
            block_lies_within(&nest->graph->blocks[loop->header], loop->file, loop->first_line,
                              loop->first_line) &&
            !(nest->unit->flags & (UNIT_FORTRAN | UNIT_CLANG)));
}

// A line that starts with a loop runs once for each entry, wherever the compiler puts the test.
static void add_loops(const Nest *nest, GHashTable *lines)
{
    for (guint i = 0; i < nest->loops->len; i++) {
        const NestLoop *loop = nest->loops->pdata[i];
        const Statement *statement = loop->statement;
        if (!loop->file || loop->is_scaffolding || !has_head(nest, loop))
            continue;
        Trips trips = trips_count(nest, loop);
        TalliedLine *line =
            line_at(lines, (Place){loop->file, statement ? statement->line : loop->first_line});
        if (statement)
            add_loop_statement(nest, lines, loop, line, &trips);
        bool starts_line = (statement && statement->flags & STATEMENT_STARTS_LINE) ||
                           (!line->from_loops && nest_contains(nest, loop, line->block));
        if (starts_line && (!line->from_loops || !graph_owns(nest->graph, line->tally.place))) {
            line->tally.count = (line->from_loops ? line->tally.count : 0) + trips.entries;
            line->tally.uncertain = trips.uncertain;
            line->from_loops = true;
        }
    }
}

// The line's first IF, and the block where it starts. NULL if there is none, or that is not known.
static const Statement *find_if(const Nest *nest, const GArray *outline, TalliedLine *line,
                                uint32_t *start)
{
    unsigned number = line->tally.place.line;
    for (guint i = outline_seek(outline, number);
         i < outline->len && outline_at(outline, i)->line == number; i++) {
        const Statement *statement = outline_at(outline, i);
        if (statement->kind != STATEMENT_IF)
            continue;
        if (statement->flags & STATEMENT_AFTER_BRACE)
            skip_brace(nest->graph, line, statement->head_end);
        *start = statement->flags & STATEMENT_STARTS_LINE ? line->block
                 : statement == line->body_if             ? line->body
                                                          : 0;
        return *start ? statement : NULL;
    }
    return NULL;
}

// A jump that is all of an arm has no block of its own, or one with the wrong line.
static void add_jump(GHashTable *lines, const TalliedLine *line, const Statement *statement,
                     unsigned jump, uint64_t count)
{
    if (jump > statement->head_end) {
        TalliedLine *target = line_at(lines, (Place){line->tally.place.file, jump});
        target->tally.count = count;
        target->tally.uncertain = false;
    }
}

static void add_ifs(const Nest *nest, GHashTable *lines)
{
    g_autoptr(GList) all = g_hash_table_get_values(lines);
    for (const GList *item = all; item; item = item->next) {
        TalliedLine *line = item->data;
        const GArray *outline = unit_outline(nest->unit, line->tally.place.file);
        uint32_t start;
        const Statement *statement = outline ? find_if(nest, outline, line, &start) : NULL;
        Outcomes outcomes;
        if (!statement || !graph_owns(nest->graph, line->tally.place) ||
            !condition_count(nest, start, line->tally.place.file, statement, &outcomes))
            continue;
        line->tally.has_true = true;
        line->tally.true_count = outcomes.when_true;
        if (!(nest->unit->flags & UNIT_CLANG)) {
            add_jump(lines, line, statement, statement->then_jump, outcomes.when_true);
            add_jump(lines, line, statement, statement->else_jump, outcomes.when_false);
        }
    }
}

static bool is_doubtful(const Nest *nest, const TalliedLine *line)
{
    Place place = line->tally.place;
    bool is_crowded = place.line == nest->graph->crowded_line && !line->from_loops;
    // A #line directive may name a file that the compile could not read.
    return is_crowded || graph_doubts(nest->graph, place) || !unit_outline(nest->unit, place.file);
}

GArray *tally_lines(const Nest *nest)
{
    g_autoptr(GHashTable) lines = g_hash_table_new_full(place_hash, place_equal, NULL, g_free);
    add_blocks(nest, lines);
    add_loops(nest, lines);
    add_ifs(nest, lines);

    GArray *tallies = g_array_new(FALSE, FALSE, sizeof(LineTally));
    g_autoptr(GList) all = g_hash_table_get_values(lines);
    for (const GList *item = all; item; item = item->next) {
        LineTally tally = ((TalliedLine *)item->data)->tally;
        if (is_doubtful(nest, item->data)) {
            tally.uncertain = true;
            tally.has_true = false;
        }
        g_array_append_val(tallies, tally);
    }
    return tallies;
}
