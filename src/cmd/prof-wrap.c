#include <stdio.h>
#include <stdlib.h>

#include "build/build.h"
#include "build/call.h"
#include "build/launcher.h"
#include "build/variables.h"
#include "common/cli.h"
#include "common/paths.h"
#include "definition/install.h"

static SetupOptions setup_options;
static gboolean off, show, list, list_events, shims, quiet, launcher;

static const GOptionEntry entries[] = {
    {"off", 0, 0, G_OPTION_ARG_NONE, &off, "Rebuild what is instrumented, plainly", NULL},
    {"show", 0, 0, G_OPTION_ARG_NONE, &show, "Print a compiler command as rewritten; run nothing",
     NULL},
    {"shims", 0, 0, G_OPTION_ARG_NONE, &shims, "Catch compilers through PATH, not LD_PRELOAD",
     NULL},
    {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Print no summary if all went well", NULL},
    {"list", 0, 0, G_OPTION_ARG_NONE, &list, "List the profilers, and where each is installed",
     NULL},
    {"list-events", 0, 0, G_OPTION_ARG_NONE, &list_events,
     "List the hardware events that can be counted here", NULL},
    {"launcher", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &launcher, NULL, NULL},
    {0},
};

// Returns the command.
static char **parse_options(int argc, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new("COMMAND...");
    g_option_context_set_summary(
        context, "Run a build, or one compiler call, and instrument every compile and link in it.");
    g_option_context_set_description(context, "Example:\n"
                                              "  prof-wrap make && ./app && prof-report\n");
    g_option_context_set_strict_posix(context, true);
    setup_options_add(&setup_options, context);
    g_option_context_add_main_entries(context, entries, NULL);
    cli_parse(context, &argc, &argv);
    argv[argc] = NULL;
    return argv + 1 + (argc > 1 && g_str_equal(argv[1], "--"));
}

static int print(char *text, const GError *error)
{
    if (!text)
        cli_fail("%s", error->message);
    fputs(text, stdout);
    g_free(text);
    return EXIT_SUCCESS;
}

// Make starts thousands of these, so prof-wrap only waits for one whose result needs checking.
static bool needs_no_check(Setup *setup, const CompilerCommand *command)
{
    if (command_links(command))
        return command->opts_out;
    g_autoptr(Additions) additions = additions_new(setup, command, NULL, NULL);
    return additions && !additions->flags->skip;
}

G_NORETURN static void run_build(char **argv, Setup *setup)
{
    g_autoptr(GError) error = NULL;
    Build build = {argv, setup, shims ? INTERCEPT_SHIMS : INTERCEPT_PRELOAD};
    g_autoptr(BuildResult) result = build_run(&build, &error);
    if (!result)
        cli_fail("%s", error->message);
    for (unsigned i = 0; i < result->summary->len && !(quiet && result->succeeded); i++)
        cli_say("%s", (char *)result->summary->pdata[i]);
    build_exit(result);
}

int main(int argc, char **argv)
{
    argv = parse_options(argc, argv);
    g_autoptr(GError) error = NULL;
    if (list) {
        char *text = definition_list(&error);
        return print(text, error);
    }
    if (list_events) {
        char *lister[] = {paths_private("list-events"), NULL};
        call_unchanged(*lister, lister);
    }
    if (!*argv)
        cli_fail("name the command that builds the program, as in: prof-wrap make");
    if (launcher)
        launcher_run(&setup_options, argv);
    if (off && show)
        cli_fail("--off changes no command, so there is nothing to --show");
    if (off)
        run_build(argv, NULL);

    g_autoptr(Setup) setup = setup_new(&setup_options, &error);
    if (!setup)
        cli_fail("%s", error->message);
    g_autoptr(CompilerCommand) command = command_new(setup->compilers, argv, NULL);
    if (show && !command)
        cli_fail("--show takes a compiler command, and %s is not a compiler that profwrap knows",
                 *argv);
    if (show) {
        char *text = call_show(setup, command, &error);
        return print(text, error);
    }
    if (command && g_getenv(WRAP_INSIDE))
        call_unchanged(*argv, argv);
    if (command && needs_no_check(setup, command))
        call_instrumented(setup, command, *argv);
    // As the prefix of a compiler in a Makefile, it is one of many calls, whose output may be read.
    quiet |= command && g_getenv("MAKELEVEL");
    run_build(argv, setup);
}
