// Clang's own coverage counters miss calls that do not return, and are either locked or racy.
// So the graph is read from the IR that its front end makes, and the counters are added to that.
#include "loops/compile/compile.h"
#include "loops/compile/ir.h"
#include "loops/graph/notes.h"

const char *const clang_code_actions[] = {"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc", NULL};

static Ir *run_front_end(const Command *command, bool counts)
{
    g_autofree char *output = scratch_file("");
    g_autoptr(GPtrArray) pass = command_copy(command);
    command_set_output(pass, output);
    for (const char *const *action = clang_code_actions; *action; action++)
        command_remove(pass, *action);
    // Blocks are known by their names, and sources by their real paths.
    command_remove(pass, "-discard-value-names");
    command_remove(pass, "-fdebug-prefix-map=*");
    command_remove(pass, "-fdebug-compilation-dir=*");
    if (!command_find(pass, "-debug-info-kind=*"))
        words_add(pass, "-debug-info-kind=line-tables-only", NULL);
    // With lifetime markers, the jumps out of a scope would all pass through one block.
    words_add(pass, "-emit-llvm", "-disable-llvm-passes", "-disable-lifetime-markers",
              "-fno-temp-file", NULL);
    if (counts)
        exit_on_failure(command_run(pass, NULL));
    else
        run_graph_pass(pass, command);
    g_autoptr(GBytes) text = scratch_read(output);
    return ir_read(g_bytes_get_data(text, NULL));
}

// Appends a line of IR that puts the functions' unit into its section.
static void add_unit(GString *module, const GArray *functions, bool counts)
{
    g_autoptr(GPtrArray) graphs = g_ptr_array_new();
    for (guint i = 0; i < functions->len; i++)
        g_ptr_array_add(graphs, g_array_index(functions, IrFunction, i).graph);
    g_autoptr(GBytes) notes = notes_write(graphs);
    g_autoptr(GBytes) unit = pack_unit(notes, UNIT_CLANG | (counts ? UNIT_COUNTED : 0), LANGUAGE_C);
    g_autoptr(GString) assembly = g_string_new(counts ? assembly_no_thread : NULL);
    assembly_add_section(assembly, UNIT_SECTION, "", unit);
    g_string_replace(assembly, "\"", "\\22", 0);
    g_string_append_printf(module, "module asm \"%s\"\n", assembly->str);
}

// The user's command compiles the source, and links the module in.
G_NORETURN static void compile_beside(const Command *command, const char *module)
{
    g_autofree char *source = scratch_file(module);
    g_autofree char *bitcode = scratch_file("");
    g_autoptr(GPtrArray) assemble = words_new();
    words_add(assemble, command->pdata[0], command->pdata[1], "-cc1", "-triple",
              command_value(command, "-triple"), "-emit-llvm-bc", "-disable-llvm-passes", "-w",
              "-fno-temp-file", "-o", bitcode, "-x", "ir", source, NULL);
    exit_on_failure(command_run(assemble, NULL));
    Command *pass = command_copy(command);
    words_add(pass, "-mlink-bitcode-file", bitcode, NULL);
    command_exec(pass);
}

// The module takes the place of the source, which follows its language: "-x c main.c".
G_NORETURN static void compile_instead(const Command *command, const char *module)
{
    g_autofree char *source = scratch_file(module);
    Command *pass = command_copy(command);
    g_ptr_array_remove_range(pass, command_find(pass, "-x"), 3);
    words_add(pass, "-x", "ir", source, NULL);
    command_exec(pass);
}

void compile_with_clang(const Command *command, bool counts)
{
    g_autoptr(Ir) ir = run_front_end(command, counts);
    g_autoptr(GArray) functions = ir_functions(ir);
    bool is_x86_64 = g_str_has_prefix(command_value(command, "-triple"), "x86_64");
    g_autoptr(GString) module =
        counts ? ir_with_counters(ir, functions, is_x86_64) : g_string_new(NULL);
    if (functions->len)
        add_unit(module, functions, counts);
    if (counts)
        compile_instead(command, module->str);
    compile_beside(command, module->str);
}
