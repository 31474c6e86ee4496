// Adds counters to IR without changing its blocks: an edge is counted in the block that it leads
// to, where a phi tells which edge was taken.
#include "loops/compile/ir.h"

#include <string.h>

// The counters are one global of two halves, the locked and the unlocked (format/counts_format.h).
enum { HEADER_WORDS = sizeof(ProfileEdgeCounts) / sizeof(uint64_t) };

typedef struct {
    const Ir *ir;
    GString *out;
    guint copied; // how many lines of the IR are in `out`
    guint half;   // the size of a half in words; 0 if all adds are locked
    guint words;  // of the global, for the functions so far
} Writer;

static const char *line_at(const Writer *writer, guint index)
{
    return writer->ir->lines->pdata[index];
}

static void copy_up_to(Writer *writer, guint index)
{
    for (; writer->copied < index; writer->copied++)
        g_string_append_c(g_string_append(writer->out, line_at(writer, writer->copied)), '\n');
}

static guint start_of(const IrFunction *function, uint32_t block)
{
    return g_array_index(function->starts, guint, block - BLOCK_FIRST);
}

// The label of the block of IR that a block of the graph is part of.
static char *label_of(const Writer *writer, const IrFunction *function, uint32_t block)
{
    while (ir_opcode(line_at(writer, start_of(function, block))))
        block--;
    const char *line = line_at(writer, start_of(function, block));
    return g_strndup(line, strcspn(line, ":"));
}

// `words` has the index in the global of each edge's counter.
static void write_phi(Writer *writer, const IrFunction *function, uint32_t block,
                      const guint *words)
{
    const Graph *graph = function->graph;
    g_autoptr(GHashTable) word_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_IN (edge, &graph->blocks[block])
        g_hash_table_insert(word_of, label_of(writer, function, edge->from),
                            GUINT_TO_POINTER(words[edge - graph->edges]));
    copy_up_to(writer, start_of(function, block) + 1);
    g_string_append_printf(writer->out, "  %%profwrap.edge%u = phi i64", block);
    g_auto(GStrv) labels = ir_predecessors(line_at(writer, start_of(function, block)));
    for (char **label = labels; *label; label++)
        g_string_append_printf(writer->out, " [ %u, %%%s ]%c",
                               GPOINTER_TO_UINT(g_hash_table_lookup(word_of, *label)), *label,
                               label[1] ? ',' : '\n');
}

// An alloca that did not stay in the first block would not become a register.
static bool must_stay_first(const char *opcode)
{
    return !opcode || g_str_has_prefix(opcode, "phi ") || g_str_has_prefix(opcode, "landingpad ") ||
           g_str_has_prefix(opcode, "alloca ");
}

// The test is in assembly because a branch at every counter makes the optimiser many times slower.
static void write_add(Writer *writer, uint32_t block)
{
    if (!writer->half) {
        g_string_append_printf(writer->out,
                               "  %%profwrap.old%u = atomicrmw volatile add i64* "
                               "%%profwrap.counter%u, i64 1 monotonic",
                               block, block);
        return;
    }
    g_string_append_printf(
        writer->out,
        "  %%profwrap.self%u = call i64 asm sideeffect \""
        "movq %%fs:0, $0; cmpq $0, " UNLOCKED_THREAD "(%%rip); jne 70771f; "
        "incq %u*8($1); jmp 70772f; 70771: lock incq ($1); 70772:\", "
        "\"=&r,r,~{flags}\"(i64* %%profwrap.counter%u) inaccessiblememonly nounwind",
        block, writer->half, block);
}

// The count takes the next line of source in its block of IR, so that its samples go there.
static void write_count(Writer *writer, uint32_t block, guint index, const char *word)
{
    while (must_stay_first(ir_opcode(line_at(writer, index))))
        index++;
    copy_up_to(writer, index);
    g_string_append_printf(writer->out,
                           "  %%profwrap.counter%u = getelementptr i64, i64* bitcast "
                           "([2 x %%profwrap.half]* @profwrap.counters to i64*), i64 %s\n",
                           block, word);
    write_add(writer, block);
    while (*line_at(writer, index) == ' ' && !ir_location(line_at(writer, index)))
        index++;
    const char *location = ir_location(line_at(writer, index));
    if (location)
        g_string_append_printf(writer->out, ", !dbg !%.*s", (int)strspn(location, "0123456789"),
                               location);
    g_string_append_c(writer->out, '\n');
}

static void write_function(Writer *writer, const IrFunction *function)
{
    const Graph *graph = function->graph;
    g_autofree guint *words = g_new(guint, graph->edge_count);
    writer->words += HEADER_WORDS;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        words[i] = writer->words;
        writer->words += graph->edges[i].measured;
    }
    for (uint32_t block = BLOCK_FIRST; block < graph->block_count; block++) {
        const Edge *in = graph->blocks[block].first_in;
        if (!in || !in->measured)
            continue;
        if (in->next_in)
            write_phi(writer, function, block, words);
        g_autofree char *word = in->next_in ? g_strdup_printf("%%profwrap.edge%u", block)
                                            : g_strdup_printf("%u", words[in - graph->edges]);
        write_count(writer, block, start_of(function, block), word);
    }
}

static void write_global(GString *out, const GArray *functions)
{
    g_autoptr(GString) type = g_string_new(NULL);
    g_autoptr(GString) value = g_string_new(NULL);
    for (guint i = 0; i < functions->len; i++) {
        const Graph *graph = g_array_index(functions, IrFunction, i).graph;
        const ProfileGraphKey *key = &graph->key;
        const char *comma = i ? ", " : "";
        g_string_append_printf(type, "%s[6 x i32], [%u x i64]", comma, graph->counter_count);
        g_string_append_printf(value,
                               "%s[6 x i32] [i32 %u, i32 %u, i32 %u, i32 %u, i32 %u, i32 0], "
                               "[%u x i64] zeroinitializer",
                               comma, key->unit, key->ident, key->line_checksum,
                               key->graph_checksum, graph->counter_count, graph->counter_count);
    }
    g_string_append_printf(out,
                           "%%profwrap.half = type { %s }\n"
                           "@profwrap.counters = internal global [2 x %%profwrap.half] "
                           "[%%profwrap.half { %s }, %%profwrap.half { %s }], "
                           "section \"" COUNTERS_SECTION "\", align 8\n",
                           type->str, value->str, value->str);
}

GString *ir_with_counters(const Ir *ir, const GArray *functions, bool is_x86_64)
{
    Writer writer = {.ir = ir, .out = g_string_new(NULL)};
    for (guint i = 0; i < functions->len && is_x86_64; i++)
        writer.half += HEADER_WORDS + g_array_index(functions, IrFunction, i).graph->counter_count;
    for (guint i = 0; i < functions->len; i++)
        write_function(&writer, &g_array_index(functions, IrFunction, i));
    copy_up_to(&writer, ir->lines->len);
    write_global(writer.out, functions);
    return writer.out;
}
