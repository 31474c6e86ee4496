#include "makefile/answer/flags.h"

#include <string.h>
#include <unistd.h>

#include "build/additions.h"
#include "build/environment.h"
#include "build/launcher.h"
#include "build/toolchain.h"
#include "build/variables.h"
#include "common/cli.h"
#include "common/error.h"
#include "common/files.h"
#include "common/paths.h"
#include "common/words.h"
#include "compiler/rewrite.h"
#include "makefile/flag_kinds.h"
#include "makefile/read/lines.h"
#include "makefile/read/shell.h"

// Whether `words` has all of `run`, side by side.
static bool has_run(char *const *words, char *const *run)
{
    for (; *words; words++) {
        size_t same = 0;
        while (run[same] && g_strcmp0(words[same], run[same]) == 0)
            same++;
        if (!run[same])
            return true;
    }
    return false;
}

// Empty if an outer make has added them already.
static char *missing_words(const DefinitionFlags *flags, char *const *arguments)
{
    GPtrArray *words = words_new();
    words_extend(words, flags->link);
    words_extend(words, flags->compile);
    words_extend(words, flags->libraries);
    g_auto(GStrv) missing = words_end(words);
    return has_run(arguments, missing) ? g_strdup("") : shell_join(missing);
}

static CompilerCommand *sample_command(const Setup *setup, FlagKind kind, char *const *arguments,
                                       const char *left_out)
{
    GPtrArray *words = words_new();
    for (; *arguments; arguments++) {
        if (g_strcmp0(*arguments, left_out) != 0)
            words_add(words, *arguments, NULL);
    }
    // The first word may be swallowed: "-MF $@" has no value while make reads the block.
    words_add(words, "-w", flag_kinds[kind].sample, kind == FLAGS_LINK ? NULL : "-c", NULL);
    g_auto(GStrv) argv = words_end(words);
    return command_new(setup->compilers, argv, NULL);
}

static bool is_of_family(Setup *setup, const CompilerCommand *command, const char *family)
{
    return g_strcmp0(toolchain_family(toolchain_find(setup, command), command), family) == 0;
}

// For a link that strips. GCC can be told to ignore its -s. Nothing undoes the linker's own
// options, but it obeys the last, and --strip-debug keeps the names.
static void add_unstripping(const Setup *setup, bool is_gcc, char *const *arguments,
                            DefinitionFlags *flags)
{
    g_autoptr(CompilerCommand) rest =
        sample_command(setup, FLAGS_LINK, arguments, is_gcc ? "-s" : NULL);
    g_autofree char *specs = paths_template("make/unstripped.specs");
    if (rewrite_is_invasive(rest, flags, true))
        words_add(flags->libraries, "-Wl,--strip-debug", NULL);
    else
        words_add_printf(flags->link, "-specs=%s", specs);
}

char *answer_flags(Setup *setup, const char *name, char *const *arguments, GError **error)
{
    bool quiet = g_str_equal(name, FLAGS_QUIET_LINK);
    FlagKind kind = quiet ? FLAGS_LINK : 0;
    while (!quiet && kind < FLAGS_COUNT && !g_str_equal(name, flag_kinds[kind].name))
        kind++;
    if (kind == FLAGS_COUNT || !arguments[0]) {
        error_set(error, "use --print-flags=c|c++|fortran|link|" FLAGS_QUIET_LINK
                         " -- COMPILER [FLAG...]");
        return NULL;
    }
    g_autoptr(CompilerCommand) command = sample_command(setup, kind, arguments, NULL);
    if (!command) {
        cli_say("%s is not a compiler that profwrap knows; it is not instrumented", arguments[0]);
        return g_strdup("");
    }
    g_autoptr(Additions) additions = additions_new(setup, command, NULL, error);
    if (!additions)
        return NULL;
    DefinitionFlags *flags = additions->flags;
    if (flags->skip)
        cli_say("%s is not instrumented: %s", arguments[0], flags->skip);
    else if (rewrite_is_invasive(command, flags, false))
        cli_say("more flags are not enough for this build; run prof-adapt --apply with these "
                "variables after --");
    else if (rewrite_is_invasive(command, flags, additions->keep_names))
        add_unstripping(setup, is_of_family(setup, command, "gcc"), arguments, flags);
    if (quiet && is_of_family(setup, command, "clang"))
        words_add(flags->link, FLAGS_QUIET_OPTION, NULL);
    return missing_words(flags, arguments);
}

char *answer_hook(const Setup *setup, GError **error)
{
    g_auto(GStrv) settings = environment_intercepting(setup, error);
    if (!settings)
        return NULL;
    g_autofree char *exports = shell_join(settings);
    g_autofree char *script =
        g_strdup_printf("export %s " WRAP_BLOCK_OFF "\nexec \"$@\"\n", exports);
    g_autofree char *path = files_cache_entry("recipes", script);
    // Make would expand a $ in the answer.
    if (!path || strpbrk(path, "$'\n")) {
        error_set(
            error,
            "the cache in %s cannot be written, or has $ or ' in its name; set XDG_CACHE_HOME to "
            "another folder",
            g_get_user_cache_dir());
        return NULL;
    }
    // A crash may have left it empty, and an empty script would make every recipe succeed.
    g_autofree char *cached = NULL;
    g_file_get_contents(path, &cached, NULL, NULL);
    if (g_strcmp0(cached, script) != 0 && !files_write_private(path, script, strlen(script), error))
        return NULL;
    return shell_word(path);
}

char *answer_prefix(const SetupOptions *options, bool by_path)
{
    g_autofree char *path = paths_command("prof-wrap");
    g_autofree char *command = shell_word(by_path ? "prof-wrap" : path);
    g_autofree char *words = launcher_encode_options(options);
    return g_strconcat(command, " " LAUNCHER_OPTION, words, NULL);
}

bool answer_is_on_path(const char *command)
{
    g_autofree char *own = paths_command(command);
    g_autofree char *found = g_find_program_in_path(command);
    return found && makefile_is_same(found, own);
}
