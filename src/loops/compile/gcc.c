// GCC's compilers write assembly, so the unit is appended to that.
#include "loops/compile/gcc.h"

#include "common/cli.h"
#include "loops/compile/assembly.h"
#include "loops/compile/gcc_counters.h"
#include "loops/outline/source_file.h"
#include "loops/remarks/compilers.h"
#include "loops/remarks/remark.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The passes that would run before the graph is taken. Those after it still optimise the code.
static const char *const early_group[] = {"early_optimizations", NULL};

// The group also removes dead exception edges, without which GCC crashes on a coroutine's tail
// call. These are its passes that change statements. Not every release has them all.
static const char *const early_passes[] = {
    "ccp1",   "forwprop1", "ethread", "esra",       "fre1",       "evrp",    "mergephi1",
    "dse1",   "cddce1",    "phiopt1", "iftoswitch", "switchconv", "fnsplit", "local-pure-const1",
    "tailr1", NULL};

static Language language_of(const Invocation *call)
{
    if (!g_str_has_suffix(call->pdata[0], "f951"))
        return LANGUAGE_C;
    return invocation_find(call, "-ffixed-form") > invocation_find(call, "-ffree-form")
               ? LANGUAGE_FORTRAN_FIXED
               : LANGUAGE_FORTRAN_FREE;
}

static Invocation *with_notes(const Invocation *call, const char *notes,
                              const char *const *passes_off)
{
    Invocation *pass = invocation_copy(call);
    words_add_printf(pass, "-fprofile-note=%s", notes);
    words_add(pass, "-ftest-coverage", "-fprofile-exclude-files=" SYSTEM_SOURCES,
              "-fno-early-inlining", NULL);
    for (; *passes_off; passes_off++)
        words_add_printf(pass, "-fdisable-tree-%s", *passes_off);
    return pass;
}

static void write_output(const Invocation *call, const char *mode, const GString *assembly)
{
    const char *output = invocation_value(call, "-o");
    FILE *file = strcmp(output, "-") == 0 ? stdout : fopen(output, mode);
    if (!file || fputs(assembly->str, file) < 0 || fclose(file) != 0)
        cli_fail("cannot write %s: %s", output, g_strerror(errno));
}

// The only warning that is wanted from the graph's pass is gfortran's about array copies.
static void choose_warnings(Invocation *pass)
{
    if (language_of(pass) == LANGUAGE_C) {
        words_add(pass, "-w", NULL);
        return;
    }
    invocation_remove(pass, "-w");
    invocation_remove(pass, "-Werror*");
    invocation_remove(pass, "-fdiagnostics-format=*");
    words_add(pass, "-Warray-temporaries", "-fno-diagnostics-show-caret", "-fmessage-length=0",
              "-fdiagnostics-color=never", "-fdiagnostics-urls=never", "-fdiagnostics-show-option",
              NULL);
}

// Returns the wait status. The compiler's messages are shown only if it succeeds.
static int run_tentatively(Invocation *pass)
{
    if (g_log_writer_supports_color(STDERR_FILENO))
        g_ptr_array_insert(pass, 2, g_strdup("-fdiagnostics-color=always"));
    // GCC announces each pass that is switched off, and nothing silences that.
    g_autofree char *messages = NULL;
    int status = invocation_run(pass, &messages);
    g_auto(GStrv) lines = g_strsplit(messages, "\n", -1);
    for (char **line = lines; !status && *line; line++)
        if (!strstr(*line, "disable pass tree-") && (**line || line[1]))
            fprintf(stderr, "%s\n", *line);
    return status;
}

// Runs the user's command, and returns the assembly if that would go to standard output. GCC takes
// only one file for -fopt-info, so a build that has its own gets no remarks.
static char *compile_with_remarks(const Invocation *call, GString *remarks)
{
    g_autofree char *report = scratch_file("");
    g_autofree char *output = scratch_file("");
    g_autoptr(Invocation) pass = invocation_copy(call);
    words_add_printf(pass, "-fopt-info-vec-all-internals=%s", report);
    if (strcmp(invocation_value(call, "-o"), "-") == 0)
        invocation_set_output(pass, output);
    if (invocation_find(call, "-fopt-info*") || run_tentatively(pass) != 0) {
        invocation_run_or_exit(call);
        return NULL;
    }
    g_autoptr(GBytes) text = scratch_read(report);
    remarks_from_gcc(remarks, g_bytes_get_data(text, NULL));
    return g_bytes_unref_to_data(scratch_read(output), &(size_t){0});
}

static void add_section(GString *assembly, const Invocation *call, const char *name, GBytes *bytes)
{
    if (!bytes || !g_bytes_get_size(bytes))
        return;
    assembly_add_section(assembly, name, "", bytes);
    // An LTO link keeps only sections with this prefix, and takes it off.
    g_autofree char *for_lto = g_strconcat(".gnu.debuglto_", name, NULL);
    if (invocation_find(call, "-flto*"))
        assembly_add_section(assembly, for_lto, "e", bytes);
}

bool gcc_compile_unchanged(const Invocation *call)
{
    // With -flto, the compiler stops soon after the graph.
    g_autofree char *notes = scratch_file("");
    g_autoptr(Invocation) pass = with_notes(call, notes, early_group);
    choose_warnings(pass);
    words_add(pass, "-flto", "-fno-fat-lto-objects", NULL);
    g_autofree char *unwanted = scratch_file("");
    invocation_set_output(pass, unwanted);
    g_autofree char *messages = NULL;
    int status = invocation_run(pass, &messages);
    g_autoptr(GString) remarks = g_string_new(NULL);
    g_autofree char *piped = compile_with_remarks(call, remarks);
    fputs(piped ?: "", stdout);
    remarks_from_gfortran_warnings(remarks, messages);
    if (compiler_crashed(status))
        return false;
    if (status)
        cli_fail(
            "%s cannot write a control-flow graph; build without --loops and --counts:\n%.2000s",
            (char *)call->pdata[0], messages);

    g_autoptr(GBytes) graphs = scratch_read(notes);
    g_autoptr(GBytes) unit = pack_unit_or_exit(graphs, 0, language_of(call));
    g_autoptr(GString) assembly = g_string_new(NULL);
    g_autoptr(GBytes) remark_bytes = g_bytes_new_static(remarks->str, remarks->len);
    add_section(assembly, call, UNIT_SECTION, unit);
    add_section(assembly, call, REMARK_SECTION, remark_bytes);
    write_output(call, "a", assembly);
    return true;
}

// GCC's compilers lie in a folder that is named after their target. A build that reserves %r11
// keeps a value of its own there.
static bool counts_per_thread(const Invocation *call)
{
    return strstr(call->pdata[0], "/x86_64-") && !invocation_find(call, "-m*32") &&
           !invocation_find(call, "-ffixed-*r11");
}

static int run_counting(const Invocation *call, const char *notes, const char *output,
                        const char *const *passes_off)
{
    g_autoptr(Invocation) pass = with_notes(call, notes, passes_off);
    invocation_set_output(pass, output);
    if (counts_per_thread(call))
        words_add(pass, "-ffixed-r11", NULL);
    // Under LTO the stubs would be lost. The built-in fork and exec would call gcov's library.
    words_add(pass, "-fprofile-arcs", "-fprofile-update=atomic", "-fno-lto", NULL);
    if (language_of(call) == LANGUAGE_C)
        words_add(pass, "-fno-builtin-fork", "-fno-builtin-execl", "-fno-builtin-execlp",
                  "-fno-builtin-execle", "-fno-builtin-execv", "-fno-builtin-execvp",
                  "-fno-builtin-execve", NULL);
    return run_tentatively(pass);
}

bool gcc_compile_counting(const Invocation *call)
{
    g_autofree char *notes = scratch_file("");
    g_autofree char *output = scratch_file("");
    int status = run_counting(call, notes, output, early_group);
    if (compiler_crashed(status))
        status = run_counting(call, notes, output, early_passes);
    if (status)
        return false;

    g_autoptr(GBytes) graphs = scratch_read(notes);
    g_autoptr(GBytes) unit = pack_unit_or_exit(graphs, UNIT_COUNTED, language_of(call));
    g_autoptr(GBytes) code = scratch_read(output);
    const char *locked = g_bytes_get_data(code, NULL);
    g_autofree char *unlocked =
        unit && counts_per_thread(call) ? gcc_count_per_thread(locked, graphs) : NULL;
    g_autoptr(GString) assembly = g_string_new(unlocked ?: locked);
    if (unit) {
        assembly_add_section(assembly, UNIT_SECTION, "", unit);
        assembly_add_stubs(assembly, (const char *[]){"__gcov_init", "__gcov_exit",
                                                      "__gcov_merge_add", COUNTERS_CLAIM, NULL});
    }
    write_output(call, "w", assembly);
    return true;
}
