// Clang writes the object itself, so the graph is taken in a first pass, and the unit is linked
// into the second as a module of bitcode.
#include "loops/clang_blocks.h"
#include "loops/compile/compile.h"

#include <stdlib.h>
#include <string.h>

// Clang counts only some edges and derives the rest, which goes wrong whenever a call does not
// return: it has no fake edges. In a file that calls fork, it counts all that it can.
static const char count_every_edge[] = "declare i32 @fork()\n"
                                       "define weak hidden i32 @profwrap_count_every_edge() {\n"
                                       "  %child = call i32 @fork()\n"
                                       "  ret i32 %child\n"
                                       "}\n";

static const char *const stubs[] = {
    "llvm_gcov_init",      "llvm_gcda_start_file",   "llvm_gcda_emit_function",
    "llvm_gcda_emit_arcs", "llvm_gcda_summary_info", "llvm_gcda_end_file",
    "llvm_writeout_files", "llvm_reset_counters",    NULL};

// Before release 17, naming the files is not enough to turn notes and counters on.
static bool needs_switches(const Command *command)
{
    const char *folder = command_value(command, "-resource-dir");
    const char *release = folder ? strrchr(folder, '/') : NULL;
    return release && strtol(release + 1, NULL, 10) < 17;
}

static void link_module(Command *pass, const char *text)
{
    g_autofree char *source = scratch_file(text);
    g_autofree char *bitcode = scratch_file("");
    g_autoptr(GPtrArray) assemble = words_new();
    words_add(assemble, pass->pdata[0], pass->pdata[1], "-cc1", "-triple",
              command_value(pass, "-triple"), "-emit-llvm-bc", "-disable-llvm-passes", "-w",
              "-fno-temp-file", "-o", bitcode, "-x", "ir", source, NULL);
    exit_on_failure(command_run(assemble, NULL));
    words_add(pass, "-mlink-bitcode-file", bitcode, NULL);
}

static void add_counting(Command *pass, uint32_t id)
{
    g_autofree char *data_file = g_strdup_printf("-coverage-data-file=%u", id);
    // With lifetime markers, the jumps out of a scope would all pass through one block.
    words_add(pass, data_file, "-fprofile-update=atomic", "-disable-lifetime-markers",
              needs_switches(pass) ? "-fprofile-arcs" : NULL, NULL);
}

static GBytes *take_graph(const Command *command, bool counts, uint32_t *id)
{
    g_autofree char *notes = scratch_file("");
    g_autofree char *notes_option = g_strconcat("-coverage-notes-file=", notes, NULL);
    g_autoptr(GPtrArray) pass = command_copy(command);
    command_set_output(pass, "/dev/null");
    words_add(pass, "-emit-llvm-only", "-w", "-fprofile-exclude-files=" UNIT_SYSTEM_FILES,
              notes_option, needs_switches(pass) ? "-ftest-coverage" : NULL, NULL);
    guint discard = command_find(pass, "-discard-value-names");
    if (discard)
        g_ptr_array_remove_index(pass, discard);
    words_add(pass, "-mllvm", "-print-after=insert-gcov-profiling", NULL);
    if (counts) {
        add_counting(pass, 0);
        link_module(pass, count_every_edge);
    }
    g_autofree char *listing = run_graph_pass(pass, command);
    g_autoptr(GHashTable) blocks = clang_blocks_read(listing);
    struct unit_recipe recipe = {UNIT_CLANG | (counts ? UNIT_COUNTED : 0), .clang_blocks = blocks};
    return pack_notes(recipe, notes, id);
}

void compile_with_clang(const Command *command, bool counts)
{
    uint32_t id;
    g_autoptr(GBytes) unit = take_graph(command, counts, &id);
    if (!unit)
        command_exec(command);

    g_autoptr(GPtrArray) pass = command_copy(command);
    g_autoptr(GString) module = g_string_new(NULL);
    assembly_add_section(module, UNIT_SECTION, "", unit);
    if (counts) {
        assembly_add_stubs(module, stubs);
        g_string_append(module, ".set __gcov_fork, fork\n");
        words_add(pass, "-fprofile-exclude-files=" UNIT_SYSTEM_FILES, NULL);
        add_counting(pass, id);
    }
    g_string_replace(module, "\"", "\\22", 0);
    g_string_prepend(module, "module asm \"");
    g_string_append_printf(module, "\"\n%s", counts ? count_every_edge : "");
    link_module(pass, module->str);
    command_exec(pass);
}
