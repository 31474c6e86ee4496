#include "loops/compile/ir_counters.h"

#include "loops/compile/assembly.h"

#include <string.h>

// One global holds each function's CounterRecord, followed by its shared counters.
enum { RECORD_WORDS = sizeof(CounterRecord) / sizeof(uint64_t) };
#define GLOBAL "i64* bitcast (%%profwrap.records* @profwrap.records to i64*)"

typedef struct {
    const Ir *ir;
    GString *out;
    bool per_thread;
    guint copied; // how many lines of the IR are in `out`
    guint record; // the word of the global at which the current function's starts
} IrWriter;

static const char *line_at(const IrWriter *writer, guint index)
{
    return writer->ir->lines->pdata[index];
}

static void copy_up_to(IrWriter *writer, guint index)
{
    for (; writer->copied < index; writer->copied++)
        g_string_append_c(g_string_append(writer->out, line_at(writer, writer->copied)), '\n');
}

static guint start_of(const IrFunction *function, uint32_t block)
{
    return g_array_index(function->starts, guint, block - BLOCK_FIRST);
}

// The label of the block of IR that a block of the graph is part of.
static char *label_of(const IrWriter *writer, const IrFunction *function, uint32_t block)
{
    while (ir_opcode(line_at(writer, start_of(function, block))))
        block--;
    const char *line = line_at(writer, start_of(function, block));
    return g_strndup(line, strcspn(line, ":"));
}

// `words` has the index of each edge's counter among those of the function.
static void write_phi(IrWriter *writer, const IrFunction *function, uint32_t block,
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

// `counter` is a number or a value. The count is in assembly because a branch at every counter
// makes the optimiser many times slower.
static void write_add(IrWriter *writer, uint32_t block, const char *counter)
{
    GString *out = writer->out;
    g_string_append_printf(out, "  %%profwrap.base%u = getelementptr i64, " GLOBAL ", i64 %u\n",
                           block, writer->record + (writer->per_thread ? 0 : RECORD_WORDS));
    if (!writer->per_thread) {
        g_string_append_printf(
            out,
            "  %%profwrap.at%u = getelementptr i64, i64* %%profwrap.base%u, i64 %s\n"
            "  %%profwrap.old%u = atomicrmw volatile add i64* %%profwrap.at%u, i64 1 monotonic",
            block, block, counter, block, block);
        return;
    }
    bool varies = *counter == '%';
    const char *own = varies ? "($0,$2,8)" : "${2:c}*8($0)";
    g_autofree char *shared =
        g_strdup_printf(varies ? "%zu($1,$2,8)" : "%zu+${2:c}*8($1)", sizeof(CounterRecord));
    g_string_append_printf(out, "  %%profwrap.own%u = call i64 asm sideeffect \"", block);
    assembly_add_count(out, (CountOperands){"$0", "($1)", own, shared});
    g_string_append_printf(
        out,
        "\", \"=&r,r,%c,~{flags}\"(i64* %%profwrap.base%u, i64 %s) inaccessiblememonly nounwind",
        varies ? 'r' : 'i', block, counter);
}

// The count takes the next line of source in its block of IR, so that its samples go there.
static void write_count(IrWriter *writer, uint32_t block, guint index, const char *counter)
{
    while (must_stay_first(ir_opcode(line_at(writer, index))))
        index++;
    copy_up_to(writer, index);
    write_add(writer, block, counter);
    while (*line_at(writer, index) == ' ' && !ir_location(line_at(writer, index)))
        index++;
    const char *location = ir_location(line_at(writer, index));
    if (location)
        g_string_append_printf(writer->out, ", !dbg !%.*s", (int)strspn(location, "0123456789"),
                               location);
    g_string_append_c(writer->out, '\n');
}

static void write_function(IrWriter *writer, const IrFunction *function)
{
    const Graph *graph = function->graph;
    g_autofree guint *words = g_new(guint, graph->edge_count);
    for (uint32_t i = 0, counter = 0; i < graph->edge_count; i++) {
        words[i] = counter;
        counter += graph->edges[i].measured;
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
    writer->record += RECORD_WORDS + graph->counter_count;
}

static void write_global(GString *out, const GArray *functions)
{
    g_autoptr(GString) type = g_string_new(NULL);
    g_autoptr(GString) value = g_string_new(NULL);
    for (guint i = 0; i < functions->len; i++) {
        const Graph *graph = g_array_index(functions, IrFunction, i).graph;
        const ProfileGraphKey *key = &graph->key;
        const char *comma = i ? ", " : "";
        size_t zeros = sizeof(BankPlace) / sizeof(uint64_t) + graph->counter_count;
        g_string_append_printf(type, "%s[6 x i32], [%zu x i64]", comma, zeros);
        g_string_append_printf(value,
                               "%s[6 x i32] [i32 %u, i32 %u, i32 %u, i32 %u, i32 %u, i32 0], "
                               "[%zu x i64] zeroinitializer",
                               comma, key->unit, key->ident, key->line_checksum,
                               key->graph_checksum, graph->counter_count, zeros);
    }
    g_string_append_printf(out,
                           "%%profwrap.records = type { %s }\n"
                           "@profwrap.records = internal global %%profwrap.records { %s }, "
                           "section \"" COUNTERS_SECTION "\", align 8\n",
                           type->str, value->str);
}

GString *ir_with_counters(const Ir *ir, const GArray *functions, bool per_thread)
{
    IrWriter writer = {.ir = ir, .out = g_string_new(NULL), .per_thread = per_thread};
    for (guint i = 0; i < functions->len; i++)
        write_function(&writer, &g_array_index(functions, IrFunction, i));
    copy_up_to(&writer, ir->lines->len);
    write_global(writer.out, functions);
    return writer.out;
}
