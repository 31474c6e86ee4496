// PLUGIN_HELPER: runs a compiler that has loaded one of our plugins again, without it.
// usage: profwrap-graph PROGRAM ARGV0 ARGUMENT...
//
// The graph is taken before any inlining or optimisation, since those copy, merge and delete loops.
// For --loops it comes from a pass of its own, so that the real one makes the user's code exactly.
// Nothing but the output is written to disk.
#include "common/cli.h"
#include "compiler/plugin.h"
#include "loops/compile/clang.h"
#include "loops/compile/gcc.h"

#include <libiberty/libiberty.h>
#include <string.h>

// Takes the plugins out of the command. Returns whether counts were asked for.
static bool remove_plugins(Invocation *call)
{
    bool counts = invocation_find(call, "*/" PLUGIN_COUNTS);
    guint before = call->len;
    for (guint at; (at = invocation_find(call, "*/" PLUGIN_COUNTS)) ||
                   (at = invocation_find(call, "*/" PLUGIN_LOOPS));) {
        g_ptr_array_remove_index(call, at);
        if (strcmp(call->pdata[at - 1], "-load") == 0)
            g_ptr_array_remove_index(call, at - 1);
    }
    if (call->len == before)
        cli_fail("this program is run by compilers under --loops and --counts");
    return counts;
}

static bool has_any(const Invocation *call, const char *const *patterns)
{
    while (*patterns && !invocation_find(call, *patterns))
        patterns++;
    return *patterns;
}

// A source on standard input cannot be read twice, or annotated later.
static bool reads_standard_input(const Invocation *call)
{
    for (guint i = 2; i < call->len; i++)
        if (strcmp(call->pdata[i], "-") == 0 && strcmp(call->pdata[i - 1], "-o") != 0)
            return true;
    return false;
}

static bool makes_code(const Invocation *call, bool is_clang)
{
    static const char *const gcc_other[] = {"-E", "-fsyntax-only", "--output-pch*", NULL};
    bool is_source = g_strcmp0(invocation_value(call, "-x"), "ir") != 0;
    bool is_for_gpu = invocation_find(call, "-f*-is-*device");
    return is_source && !is_for_gpu && invocation_value(call, "-o") &&
           !reads_standard_input(call) && !g_str_has_suffix(call->pdata[0], "lto1") &&
           (is_clang ? has_any(call, clang_code_actions) : !has_any(call, gcc_other));
}

// What compiles plainly must compile here, so each way that fails gives way to a simpler one. The
// last is the user's own command, which also gives the messages for a source with a mistake.
static void compile(const Invocation *call, bool is_clang, bool counts)
{
    if (counts && (is_clang ? clang_compile_counting(call) : gcc_compile_counting(call)))
        return;
    bool has_graphs = is_clang ? clang_compile_unchanged(call) : gcc_compile_unchanged(call);
    if (counts || !has_graphs)
        cli_say("%s gets no %s, since the compiler fails with the options for them",
                invocation_value(call, is_clang ? "-main-file-name" : "-dumpbase") ?: "a source",
                has_graphs ? "counts" : "loops");
}

int main(int argc, char **argv)
{
    g_set_prgname("profwrap");
    expandargv(&argc, &argv);
    if (argc < 4)
        cli_fail("usage: " PLUGIN_HELPER " PROGRAM ARGV0 ARGUMENT...");
    g_autoptr(Invocation) call = words_new();
    words_add_all(call, argv + 1);

    bool is_clang = strcmp(argv[3], "-cc1") == 0;
    if (!is_clang && !g_regex_match_simple("/(cc1[a-z]*|f951|lto1)$", argv[1], 0, 0)) {
        // Clang's driver, which was compiling in its own process. We need the compiler's command.
        if (invocation_find(call, "-fno-integrated-cc1"))
            cli_fail("%s is not a compiler that --loops and --counts know", argv[1]);
        guint end = invocation_find(call, "--");
        g_ptr_array_insert(call, end ? (int)end : -1, g_strdup("-fno-integrated-cc1"));
        invocation_exec(call);
    }

    bool counts = remove_plugins(call);
    if (!makes_code(call, is_clang))
        invocation_exec(call);
    static const char *const own_counters[] = {"-fprofile-arcs",     "-fprofile-generate*",
                                               "-fprofile-use*",     "-ftest-coverage",
                                               "-coverage-*-file=*", NULL};
    if (counts && has_any(call, own_counters))
        cli_fail("--counts cannot be combined with the build's own coverage or profile-guided "
                 "options; take those out, or use --loops");
    compile(call, is_clang, counts);
    return 0;
}
