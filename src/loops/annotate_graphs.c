#include "loops/annotate_graphs.h"

#include "binary/symbols.h"
#include "common/error.h"
#include "loops/flow/cycles.h"
#include "loops/flow/tally.h"
#include "loops/flow/trips.h"
#include "profile/chunks.h"

#include <string.h>

// A line that starts with a condition of several parts.
typedef struct {
    const Routine *routine;
    unsigned runs; // of the functions that have it
} CompoundLine;

typedef struct {
    Annotation *annotation;
    GHashTable *counters;       // ProfileEdgeCounts *, followed by its sums -> itself
    GHashTable *loops;          // a key of find_loop's -> SourceLoop *
    GHashTable *compound_lines; // LineCounts * -> CompoundLine *
} GraphMerger;

static guint counters_hash(const void *key)
{
    const ProfileEdgeCounts *header = key;
    return (header->key.unit * 31 + header->key.ident) * 31 + header->key.line_checksum;
}

static gboolean counters_equal(const void *a, const void *b)
{
    const ProfileEdgeCounts *left = a, *right = b;
    return memcmp(&left->key, &right->key, sizeof left->key) == 0 &&
           left->counters == right->counters;
}

static size_t record_size(const ProfileEdgeCounts *header)
{
    return sizeof *header + header->counters * sizeof(uint64_t);
}

// The counts that follow from counters are sums of them, so the processes can be added up first.
static bool sum_counters(const Chunk *chunk, void *data, GError **error)
{
    GHashTable *sums = data;
    for (size_t offset = 0; offset < chunk->size;) {
        const ProfileEdgeCounts *header = (const void *)((char *)chunk->data + offset);
        if (chunk->size - offset < sizeof *header || chunk->size - offset < record_size(header))
            return error_set(error, "its counts are cut short");
        ProfileEdgeCounts *sum = g_hash_table_lookup(sums, header);
        for (uint32_t i = 0; sum && i < header->counters; i++)
            ((uint64_t *)(sum + 1))[i] += ((const uint64_t *)(header + 1))[i];
        if (!sum)
            g_hash_table_add(sums, g_memdup2(header, record_size(header)));
        offset += record_size(header);
    }
    return true;
}

// Takes the counters out, so that an object that is in two modules is counted once.
static void solve(GraphMerger *merger, Graph *graph)
{
    ProfileEdgeCounts wanted = {.key = graph->key, .counters = graph->counter_count};
    g_autofree ProfileEdgeCounts *sums = NULL;
    g_hash_table_steal_extended(merger->counters, &wanted, (void **)&sums, NULL);
    graph_solve(graph, sums ? (uint64_t *)(sums + 1) : NULL);
}

static Routine *add_routine(GraphMerger *merger, const TranslationUnit *unit, const Graph *graph)
{
    SourceFile *file = annotation_file(merger->annotation, graph->start.file);
    Routine *routine = annotation_routine(merger->annotation, file, graph->start.line, NULL);
    routine->has_instances |= routine->linker_name && routine->linker_name != graph->name;
    routine->linker_name = routine->linker_name ?: graph->name;
    routine->is_fortran = unit->flags & UNIT_FORTRAN;
    routine->last_line = MAX(routine->last_line, graph->end_line);
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_PLACE (place, block)
            if (graph_owns(graph, *place))
                routine->last_line = MAX(routine->last_line, place->line);
    return routine;
}

// Loops without a statement are told apart by their order on the line, unless `used` is NULL.
static SourceLoop *find_loop(GraphMerger *merger, GHashTable *used, const NestLoop *found,
                             SourceLoop *parent, const GArray *outline)
{
    const Statement *statement = found->statement;
    unsigned line = statement ? statement->line : found->first_line;
    ptrdiff_t number = statement && outline ? statement - outline_at(outline, 0) : -1;
    g_autofree char *key = NULL;
    SourceLoop *loop;
    do {
        g_free(key);
        key = g_strdup_printf("%p %p %u %td", (void *)found->file, (void *)parent, line, number--);
        loop = g_hash_table_lookup(merger->loops, key);
    } while (loop && !statement && used && g_hash_table_contains(used, loop));

    if (!loop) {
        loop = g_new(SourceLoop, 1);
        *loop = (SourceLoop){
            .file = annotation_file(merger->annotation, found->file),
            .first_line = line,
            .last_line = statement ? statement->end : found->last_line,
            .depth = parent ? parent->depth + 1 : 1,
            .parent = parent,
            .children = g_ptr_array_new(),
            .is_goto = statement && statement->kind == STATEMENT_GOTO_LOOP,
            .counted = true,
        };
        SourceLoop **link = &source_file_add_line(loop->file, line)->opens;
        while (*link)
            link = &(*link)->next_on_line;
        *link = loop;
        g_ptr_array_add(loop->file->loops, loop);
        g_ptr_array_add(parent ? parent->children : merger->annotation->nests, loop);
        g_hash_table_insert(merger->loops, g_steal_pointer(&key), loop);
    }
    if (used)
        g_hash_table_add(used, loop);
    return loop;
}

static bool encloses(const SourceLoop *outer, const SourceLoop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner;
}

static void claim_line(SourceLine *line, SourceLoop *loop)
{
    line->loops = line->loops ?: g_ptr_array_new();
    for (guint i = line->loops->len; i-- > 0;) {
        if (encloses(loop, line->loops->pdata[i]))
            return;
        if (encloses(line->loops->pdata[i], loop))
            g_ptr_array_remove_index(line->loops, i);
    }
    g_ptr_array_add(line->loops, loop);
}

// The lines of inlined code are left out: its samples reach the loop through the line of the call.
static void claim_lines(const Nest *nest, const NestLoop *found, SourceLoop *loop)
{
    if (found->is_tested)
        claim_line(source_file_add_line(loop->file, loop->first_line), loop);
    for (guint i = 0; i < found->blocks->len; i++) {
        const Block *block = &nest->graph->blocks[nest_loop_block(found, i)];
        if (nest->innermost[nest_loop_block(found, i)] != found)
            continue;
        FOR_EACH_PLACE (place, block)
            if (place_within(*place, found->file, loop->first_line, loop->last_line))
                claim_line(source_file_add_line(loop->file, place->line), loop);
    }
}

static bool has_branches(const Graph *graph, const NestLoop *loop)
{
    unsigned forks = 0;
    for (guint i = 0; i < loop->blocks->len; i++)
        forks += graph->blocks[nest_loop_block(loop, i)].out_count > 1;
    return forks > 1;
}

static void add_loops(GraphMerger *merger, const Nest *nest, Routine *routine, bool counted)
{
    g_autoptr(GHashTable) merged = g_hash_table_new(NULL, NULL); // NestLoop * -> SourceLoop *
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < nest->loops->len; i++) {
        NestLoop *found = nest->loops->pdata[i];
        SourceLoop *loop = g_hash_table_lookup(merged, found->parent);
        if (found->file && !found->is_scaffolding) {
            const GArray *outline = unit_outline(nest->unit, found->file);
            // What must be inlined has its loops once, in the function that they were written in.
            bool own = graph_owns(nest->graph, (Place){found->file, found->first_line});
            bool same_text =
                loop && (own || place_within((Place){found->file, found->first_line},
                                             loop->file->path, loop->first_line, loop->last_line));
            bool is_expression = nest->unit->flags & UNIT_FORTRAN && outline && !found->statement;
            // Only counts can tell apart the loops of one array expression.
            bool as_one = is_expression && !counted;
            if (!as_one || !same_text || !loop->is_array_expression)
                loop = find_loop(merger, as_one ? NULL : used, found, same_text ? loop : NULL,
                                 outline);
            loop->has_branches |= has_branches(nest->graph, found);
            loop->is_array_expression = is_expression;
            loop->routine = own || !loop->routine ? routine : loop->routine;
            loop->is_outlined = graph_is_outlined(nest->graph->name);
            Trips trips = trips_count(nest, found);
            loop->counted &= counted && outline && !trips.uncertain;
            loop->entries += trips.entries;
            loop->iterations += trips.iterations;
            claim_lines(nest, found, loop);
        }
        g_hash_table_insert(merged, found, loop);
    }
}

static void note_compound_line(GraphMerger *merger, const Nest *nest, Place place,
                               LineCounts *counts, const Routine *routine)
{
    const GArray *outline = unit_outline(nest->unit, place.file);
    const Statement *head = outline_head_over(outline, place.line, STATEMENT_IF)
                                ?: outline_head_over(outline, place.line, STATEMENT_TESTED_LOOP);
    if (!head || !head->operators)
        return;
    CompoundLine *line = g_hash_table_lookup(merger->compound_lines, counts);
    if (!line) {
        line = g_new0(CompoundLine, 1);
        g_hash_table_insert(merger->compound_lines, counts, line);
    }
    *line = (CompoundLine){routine, line->runs + 1};
}

// `if (N > 1 && x)` has no code in a template's instance for N = 1, which would be left out of the
// line's sum.
static void doubt_if_folded(void *counts_data, void *line_data, G_GNUC_UNUSED void *data)
{
    LineCounts *counts = counts_data;
    const CompoundLine *line = line_data;
    if (line->routine->has_instances && line->runs < line->routine->runs)
        counts->lacks_count = counts->lacks_true = true;
}

// A lambda or an OpenMP body starts on a line of the function around it, whose count that line
// gets.
static void add_counts(GraphMerger *merger, const Nest *nest, Routine *routine)
{
    bool ran = nest->graph->blocks[BLOCK_ENTRY].count;
    routine->runs += ran;
    g_autoptr(GArray) tallies = tally_lines(nest);
    Place start = nest->graph->start;
    for (guint i = 0; i < tallies->len; i++) {
        const LineTally *tally = &g_array_index(tallies, LineTally, i);
        SourceFile *file = annotation_file(merger->annotation, tally->place.file);
        LineCounts *counts = &source_file_add_line(file, tally->place.line)->counts;
        bool are_calls = place_within(tally->place, start.file, start.line, start.line);
        if (counts->counted && are_calls && !counts->are_calls)
            continue;
        if (!counts->counted || are_calls != counts->are_calls)
            *counts = (LineCounts){.counted = true, .are_calls = are_calls};
        counts->count += tally->count;
        counts->lacks_count |= tally->uncertain;
        counts->true_count += tally->true_count;
        counts->has_true |= tally->has_true;
        counts->lacks_true |= !tally->has_true && tally->count;
        if (ran)
            note_compound_line(merger, nest, tally->place, counts, routine);
    }
}

// Initialisers of globals, thunks and deleting destructors have only other code's lines. So have
// gfortran's `main`, and its helpers that copy and finalise a type. GCC's coroutines are state
// machines, whose loops are not those of the source.
static bool is_made_up(const TranslationUnit *unit, const char *linker_name)
{
    if (unit->flags & UNIT_FORTRAN)
        return strcmp(linker_name, "main") == 0 || strstr(linker_name, "_MOD___") ||
               (g_str_has_prefix(linker_name, "__") && !strstr(linker_name, "_MOD_"));
    static const char *const patterns[] = {"__cxx_global_*", "_GLOBAL__*", "_Z41__static_init*",
                                           "_ZTh*",          "_ZTv*",      "_Z*D0Ev",
                                           "_Z*.actor",      "_Z*.destroy"};
    for (size_t i = 0; *linker_name == '_' && i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], linker_name))
            return true;
    return false;
}

static void add_unit(GraphMerger *merger, const TranslationUnit *unit)
{
    Annotation *annotation = merger->annotation;
    annotation->has_graphs = true;
    g_autoptr(GList) sources = g_hash_table_get_values(unit->sources);
    for (const GList *item = sources; item; item = item->next) {
        const UnitSource *source = item->data;
        SourceFile *file = annotation_file(merger->annotation, source->path);
        file->has_versions |= file->checksum && strcmp(file->checksum, source->checksum) != 0;
        file->checksum = g_string_chunk_insert_const(annotation->strings, source->checksum);
        if (unit->flags & UNIT_FORTRAN && !file->outline)
            file->outline = g_array_ref(source->outline);
    }
    for (guint i = 0; i < unit->graphs->len; i++) {
        Graph *graph = unit->graphs->pdata[i];
        bool counted = unit->flags & UNIT_COUNTED;
        if (counted)
            solve(merger, graph);
        annotation->has_counts |= counted;
        if (is_made_up(unit, graph->name))
            continue;
        g_autoptr(Nest) nest = cycles_find(unit, graph);
        Routine *routine = add_routine(merger, unit, graph);
        add_loops(merger, nest, routine, counted);
        if (counted)
            add_counts(merger, nest, routine);
    }
}

static void add_module(GraphMerger *merger, const Module *module)
{
    size_t size = 0;
    const char *section =
        module->symbols ? symbols_section(module->symbols, UNIT_SECTION, &size) : NULL;
    for (size_t offset = 0; section && offset < size;) {
        g_autoptr(GError) error = NULL;
        g_autoptr(TranslationUnit) unit = unit_unpack(section, size, &offset, &error);
        if (!unit) {
            profile_notice(merger->annotation->profile, "Loops of %s are left out: %s.",
                           module->path, error->message);
            return;
        }
        add_unit(merger, unit);
    }
}

void annotate_graphs(Annotation *annotation)
{
    Profile *profile = annotation->profile;
    g_autoptr(GHashTable) counters =
        g_hash_table_new_full(counters_hash, counters_equal, g_free, NULL);
    g_autoptr(GHashTable) loops = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) compound_lines = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GraphMerger merger = {annotation, counters, loops, compound_lines};
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_EDGE_COUNTS), sum_counters, counters);
    for (guint i = 0; i < profile->modules->len; i++)
        add_module(&merger, profile->modules->pdata[i]);
    g_hash_table_foreach(compound_lines, doubt_if_folded, NULL);
    if (g_hash_table_size(counters))
        profile_notice(profile, "The counts of %u functions fit no graph, and are left out.",
                       g_hash_table_size(counters));
}
