// Clang's own coverage counters miss calls that do not return, and are either locked or racy.
// So the graph is read from the IR that its front end makes, and the counters are added to that.
#include "loops/compile/clang.h"

#include "loops/compile/assembly.h"
#include "loops/compile/ir_counters.h"
#include "loops/compile/object.h"
#include "loops/graph/notes.h"
#include "loops/remarks/compilers.h"
#include "loops/remarks/remark.h"

#include <stdio.h>

const char *const clang_code_actions[] = {"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc", NULL};

// NULL if the compiler fails.
static Ir *run_front_end(const Invocation *call, char **messages)
{
    g_autofree char *output = scratch_file("");
    g_autoptr(Invocation) pass = invocation_copy(call);
    invocation_set_output(pass, output);
    for (const char *const *action = clang_code_actions; *action; action++)
        invocation_remove(pass, *action);
    // Blocks are known by their names, and sources by their real paths.
    invocation_remove(pass, "-discard-value-names");
    invocation_remove(pass, "-fdebug-prefix-map=*");
    invocation_remove(pass, "-fdebug-compilation-dir=*");
    if (!invocation_find(pass, "-debug-info-kind=*"))
        words_add(pass, "-debug-info-kind=line-tables-only", NULL);
    // With lifetime markers, the jumps out of a scope would all pass through one block.
    words_add(pass, "-emit-llvm", "-disable-llvm-passes", "-disable-lifetime-markers",
              "-fno-temp-file", NULL);
    if (invocation_run(pass, messages) != 0)
        return NULL;
    g_autoptr(GBytes) text = scratch_read(output);
    return ir_read(g_bytes_get_data(text, NULL));
}

// Appends a line of IR that adds this assembly and the functions' unit to the output.
static void add_unit(GString *module, GString *assembly, const GArray *functions, uint32_t flags)
{
    if (!functions->len)
        return;
    g_autoptr(GPtrArray) graphs = g_ptr_array_new();
    for (guint i = 0; i < functions->len; i++)
        g_ptr_array_add(graphs, g_array_index(functions, IrFunction, i).graph);
    g_autoptr(GBytes) notes = notes_write(graphs);
    g_autoptr(GBytes) unit = pack_unit_or_exit(notes, UNIT_CLANG | flags, LANGUAGE_C);
    assembly_add_section(assembly, UNIT_SECTION, "", unit);
    g_string_replace(assembly, "\"", "\\22", 0);
    g_string_append_printf(module, "module asm \"%s\"\n", assembly->str);
}

// Returns the path of a file of bitcode.
static char *assemble_module(const Invocation *call, const char *module)
{
    g_autofree char *source = scratch_file(module);
    char *bitcode = scratch_file("");
    g_autoptr(Invocation) pass = words_new();
    words_add(pass, call->pdata[0], call->pdata[1], "-cc1", "-triple",
              invocation_value(call, "-triple"), "-emit-llvm-bc", "-disable-llvm-passes", "-w",
              "-fno-temp-file", "-o", bitcode, "-x", "ir", source, NULL);
    invocation_run_or_exit(pass);
    return bitcode;
}

// The remarks are known only once the object is written. A build's own record has priority.
static void compile_with_remarks(Invocation *pass)
{
    g_autofree char *record = scratch_file("");
    if (!invocation_find(pass, "-opt-record-file"))
        words_add(pass, "-opt-record-file", record, "-opt-record-passes", "loop-vectorize", NULL);
    invocation_run_or_exit(pass);
    g_autoptr(GBytes) text = scratch_read(record);
    g_autoptr(GString) remarks = g_string_new(NULL);
    remarks_from_clang(remarks, g_bytes_get_data(text, NULL));
    if (remarks->len)
        object_add_section(invocation_value(pass, "-o"), REMARK_SECTION, remarks);
}

// The user's command compiles the source, and links in a module that has only the unit.
bool clang_compile_unchanged(const Invocation *call)
{
    g_autofree char *messages = NULL;
    g_autoptr(Ir) ir = run_front_end(call, &messages);
    if (!ir) {
        invocation_run_or_exit(call);
        return false;
    }
    g_autoptr(GArray) functions = ir_functions(ir);
    g_autoptr(GString) module = g_string_new(NULL);
    g_autoptr(GString) assembly = g_string_new(NULL);
    add_unit(module, assembly, functions, 0);
    g_autofree char *bitcode = assemble_module(call, module->str);
    g_autoptr(Invocation) pass = invocation_copy(call);
    words_add(pass, "-mlink-bitcode-file", bitcode, NULL);
    compile_with_remarks(pass);
    return true;
}

bool clang_compile_counting(const Invocation *call)
{
    g_autofree char *front_messages = NULL;
    g_autoptr(Ir) ir = run_front_end(call, &front_messages);
    if (!ir)
        return false;
    g_autoptr(GArray) functions = ir_functions(ir);
    const char *triple = invocation_value(call, "-triple");
    bool per_thread = g_str_has_prefix(triple, "x86_64") && !g_str_has_suffix(triple, "x32");
    g_autoptr(GString) module = ir_with_counters(ir, functions, per_thread);
    g_autoptr(GString) assembly = g_string_new(NULL);
    assembly_add_stubs(assembly, (const char *[]){per_thread ? COUNTERS_CLAIM : NULL, NULL});
    add_unit(module, assembly, functions, UNIT_COUNTED);

    // The module takes the place of the source, which follows its language: "-x c main.c".
    g_autofree char *source = scratch_file(module->str);
    g_autoptr(Invocation) pass = invocation_copy(call);
    g_ptr_array_remove_range(pass, invocation_find(pass, "-x"), 3);
    words_add(pass, "-x", "ir", source, NULL);
    g_autofree char *messages = NULL;
    if (invocation_run(pass, &messages) != 0)
        return false;
    fprintf(stderr, "%s%s", front_messages, messages);
    return true;
}
