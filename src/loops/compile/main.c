// PLUGIN_HELPER: runs a compiler that has loaded one of our plugins again, without it.
// usage: profwrap-graph PROGRAM ARGV0 ARGUMENT...
#include "common/cli.h"
#include "compiler/plugin.h"
#include "loops/compile/compile.h"

#include <libiberty/libiberty.h>
#include <string.h>

// Takes the plugins out of the command. Returns whether counts were asked for.
static bool remove_plugins(Command *command)
{
    bool counts = command_find(command, "*/" PLUGIN_COUNTS);
    guint before = command->len;
    for (guint at; (at = command_find(command, "*/" PLUGIN_COUNTS)) ||
                   (at = command_find(command, "*/" PLUGIN_LOOPS));) {
        g_ptr_array_remove_index(command, at);
        if (strcmp(command->pdata[at - 1], "-load") == 0)
            g_ptr_array_remove_index(command, at - 1);
    }
    if (command->len == before)
        cli_fail("this program is run by compilers under --loops and --counts");
    return counts;
}

static bool has_any(const Command *command, const char *const *patterns)
{
    while (*patterns && !command_find(command, *patterns))
        patterns++;
    return *patterns;
}

// A source on standard input cannot be read twice, or annotated later.
static bool reads_standard_input(const Command *command)
{
    for (guint i = 2; i < command->len; i++)
        if (strcmp(command->pdata[i], "-") == 0 && strcmp(command->pdata[i - 1], "-o") != 0)
            return true;
    return false;
}

static bool makes_code(const Command *command, bool is_clang)
{
    static const char *const gcc_other[] = {"-E", "-fsyntax-only", "--output-pch*", NULL};
    bool is_source = g_strcmp0(command_value(command, "-x"), "ir") != 0;
    bool is_for_gpu = command_find(command, "-f*-is-*device");
    return is_source && !is_for_gpu && command_value(command, "-o") &&
           !reads_standard_input(command) && !g_str_has_suffix(command->pdata[0], "lto1") &&
           (is_clang ? has_any(command, clang_code_actions) : !has_any(command, gcc_other));
}

int main(int argc, char **argv)
{
    g_set_prgname("profwrap");
    expandargv(&argc, &argv);
    if (argc < 4)
        cli_fail("usage: " PLUGIN_HELPER " PROGRAM ARGV0 ARGUMENT...");
    g_autoptr(GPtrArray) command = words_new();
    words_add_all(command, argv + 1);

    bool is_clang = strcmp(argv[3], "-cc1") == 0;
    if (!is_clang && !g_regex_match_simple("/(cc1[a-z]*|f951|lto1)$", argv[1], 0, 0)) {
        // Clang's driver, which was compiling in its own process. We need the compiler's command.
        if (command_find(command, "-fno-integrated-cc1"))
            cli_fail("%s is not a compiler that --loops and --counts know", argv[1]);
        guint end = command_find(command, "--");
        g_ptr_array_insert(command, end ? (int)end : -1, g_strdup("-fno-integrated-cc1"));
        command_exec(command);
    }

    bool counts = remove_plugins(command);
    if (!makes_code(command, is_clang))
        command_exec(command);
    static const char *const own_counters[] = {"-fprofile-arcs",     "-fprofile-generate*",
                                               "-fprofile-use*",     "-ftest-coverage",
                                               "-coverage-*-file=*", NULL};
    if (counts && has_any(command, own_counters))
        cli_fail("--counts cannot be combined with the build's own coverage or profile-guided "
                 "options; take those out, or use --loops");
    if (is_clang)
        compile_with_clang(command, counts);
    compile_with_gcc(command, counts);
    return 0;
}
