// GCC's compilers write assembly, so the unit is appended to that.
#include "common/cli.h"
#include "loops/compile/compile.h"
#include "loops/outline/source_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The passes that would run before the graph is taken. Those after it still optimise the code.
#define EARLY_PASSES "tree-early_optimizations"

// Weak, empty functions, so that a link without our runtime works.
static const char gcov_stubs[] =
    ".pushsection .text.profwrap_no_counts, \"axG\", %progbits, profwrap_no_counts, comdat\n"
    ".weak __gcov_init, __gcov_exit, __gcov_merge_add\n"
    ".hidden __gcov_init, __gcov_exit, __gcov_merge_add\n"
    ".balign 4\n"
    "__gcov_init: __gcov_exit: __gcov_merge_add: ret\n"
    ".popsection\n";

static Language language_of(const Command *command)
{
    if (!g_str_has_suffix(command->pdata[0], "f951"))
        return LANGUAGE_C;
    return command_find(command, "-ffixed-form") > command_find(command, "-ffree-form")
               ? LANGUAGE_FORTRAN_FIXED
               : LANGUAGE_FORTRAN_FREE;
}

static Command *with_notes(const Command *command, const char *notes)
{
    Command *pass = command_copy(command);
    words_add_printf(pass, "-fprofile-note=%s", notes);
    words_add(pass, "-ftest-coverage", "-fprofile-exclude-files=" SYSTEM_SOURCES,
              "-fdisable-" EARLY_PASSES, "-fno-early-inlining", NULL);
    return pass;
}

static void compile_unchanged(const Command *command, const char *notes)
{
    // With -flto, the compiler stops soon after the graph.
    g_autoptr(GPtrArray) pass = with_notes(command, notes);
    words_add(pass, "-w", "-flto", "-fno-fat-lto-objects", NULL);
    command_set_output(pass, "/dev/null");
    run_graph_pass(pass, command);
    exit_on_failure(command_run(command, NULL));
}

// GCC's compilers lie in a folder that is named after their target.
static bool targets_x86_64(const Command *command)
{
    return strstr(command->pdata[0], "/x86_64-") && !command_find(command, "-m*32");
}

// Returns the assembly.
static char *compile_counting(const Command *command, const char *notes)
{
    g_autofree char *output = scratch_file("");
    g_autoptr(GPtrArray) pass = with_notes(command, notes);
    command_set_output(pass, output);
    if (targets_x86_64(command))
        words_add(pass, "-ffixed-r11", NULL);
    // Under LTO the stubs would be lost. The built-in fork and exec would call gcov's library.
    words_add(pass, "-fprofile-arcs", "-fprofile-update=atomic", "-fno-lto", NULL);
    if (language_of(command) == LANGUAGE_C)
        words_add(pass, "-fno-builtin-fork", "-fno-builtin-execl", "-fno-builtin-execlp",
                  "-fno-builtin-execle", "-fno-builtin-execv", "-fno-builtin-execvp",
                  "-fno-builtin-execve", NULL);
    if (g_log_writer_supports_color(STDERR_FILENO))
        g_ptr_array_insert(pass, 2, g_strdup("-fdiagnostics-color=always"));

    // GCC announces each pass that is switched off, and nothing silences that.
    g_autofree char *messages = NULL;
    int status = command_run(pass, &messages);
    g_auto(GStrv) lines = g_strsplit(messages, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!strstr(*line, "pass " EARLY_PASSES) && (**line || line[1]))
            fprintf(stderr, "%s\n", *line);
    exit_on_failure(status);

    g_autoptr(GBytes) assembly = scratch_read(output);
    return g_strdup(g_bytes_get_data(assembly, NULL));
}

static void write_output(const char *output, const char *mode, const GString *assembly)
{
    FILE *file = strcmp(output, "-") == 0 ? stdout : fopen(output, mode);
    if (!file || fputs(assembly->str, file) < 0 || fclose(file) != 0)
        cli_fail("cannot write %s: %s", output, g_strerror(errno));
}

void compile_with_gcc(const Command *command, bool counts)
{
    g_autofree char *notes = scratch_file("");
    g_autofree char *code = counts ? compile_counting(command, notes) : NULL;
    if (!counts)
        compile_unchanged(command, notes);

    g_autoptr(GBytes) graphs = scratch_read(notes);
    g_autoptr(GBytes) unit = pack_unit(graphs, counts ? UNIT_COUNTED : 0, language_of(command));
    g_autofree char *faster =
        unit && counts && targets_x86_64(command) ? gcc_add_unlocked_counters(code, graphs) : NULL;
    g_autoptr(GString) assembly = g_string_new(faster ?: code);
    if (unit)
        assembly_add_section(assembly, UNIT_SECTION, "", unit);
    if (unit && counts)
        g_string_append(assembly, gcov_stubs);
    // An LTO link keeps only sections with this prefix, and takes it off.
    if (unit && !counts && command_find(command, "-flto*"))
        assembly_add_section(assembly, ".gnu.debuglto_" UNIT_SECTION, "e", unit);
    write_output(command_value(command, "-o"), counts ? "w" : "a", assembly);
}
