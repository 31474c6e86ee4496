// prof-adapt: makes instrumentation a part of a project's Makefile.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/cli.h"
#include "makefile/adapt.h"
#include "makefile/answer.h"
#include "makefile/apply/review.h"
#include "makefile/guide.h"

static AdaptOptions options;
static gboolean diff, apply, revert, print_hook, outdate;
static char *rebuild, *print_flags;

static const GOptionEntry entries[] = {
    {"diff", 0, 0, G_OPTION_ARG_NONE, &diff, "Only print the diff, even on a terminal", NULL},
    {"apply", 0, 0, G_OPTION_ARG_NONE, &apply, "Back up and edit without asking", NULL},
    {"rebuild", 0, 0, G_OPTION_ARG_FILENAME, &rebuild,
     "Then build and check; --rebuild alone runs make", "COMMAND"},
    {"revert", 0, 0, G_OPTION_ARG_NONE, &revert, "Take the edit out again", NULL},
    {"intercept", 0, 0, G_OPTION_ARG_NONE, &options.intercept,
     "Hook every recipe, rather than append to variables", NULL},
    {"force", 0, 0, G_OPTION_ARG_NONE, &options.force, "Edit even a generated Makefile", NULL},
    {"print-flags", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &print_flags, NULL, NULL},
    {"print-hook", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &print_hook, NULL, NULL},
    {"outdate", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &outdate, NULL, NULL},
    {0},
};

// Returns the operand or NULL, and sets *rest to the words after "--".
static const char *parse_arguments(int argc, char **argv, char ***rest)
{
    int own = 1;
    for (; own < argc && !g_str_equal(argv[own], "--"); own++) {
        // GLib would take the next word, a Makefile, for the command.
        if (g_str_equal(argv[own], "--rebuild"))
            argv[own] = "--rebuild=";
    }
    *rest = argv + MIN(own + 1, argc);
    g_autoptr(GOptionContext) context =
        g_option_context_new("[MAKEFILE | DIR | PROGRAM] [-- MAKE-ARGUMENTS]");
    g_option_context_set_summary(context,
                                 "Edits a Makefile so that it builds an instrumented program.\n"
                                 "On a terminal it asks at each call; otherwise it prints a diff.");
    g_option_context_add_main_entries(context, entries, NULL);
    setup_options_add(&options.setup, context);
    cli_parse(context, &own, &argv);
    if (own > 2)
        cli_fail("%s is one argument too many; goals and variables for make go after --", argv[2]);
    if ((apply && revert) || (diff && (apply || revert || rebuild)))
        cli_fail("choose one of --diff, --apply and --revert");
    return own > 1 ? argv[1] : NULL;
}

static bool answer(char *const *arguments, GError **error)
{
    if (outdate)
        return answer_outdate(error);
    g_autoptr(Setup) setup = setup_new(&options.setup, error);
    if (!setup)
        return false;
    g_autofree char *text =
        print_hook ? answer_hook(setup, error) : answer_flags(setup, print_flags, arguments, error);
    return text && puts(text) != EOF;
}

static bool change(Adaptation *adaptation, GError **error)
{
    bool kept = false;
    if (revert)
        return adapt_revert(adaptation, error);
    if (rebuild && !apply && (!adapt_keep_block(adaptation, &kept, error) || kept))
        return !*error;
    g_autoptr(Proposal) proposal = adapt_propose(adaptation, error);
    if (!proposal)
        return false;
    if (!apply && !rebuild)
        return review_print_diff(proposal->changes, adaptation->start_folder, false, error);
    if (!adapt_apply(adaptation, proposal, error))
        return false;
    if (!rebuild && proposal->changes->len)
        cli_say("next: the same command with --rebuild; to undo: %s", adaptation->undo);
    return true;
}

static bool act(const char *operand, char *const *make_arguments, GError **error)
{
    Project *project = project_find(operand, make_arguments, error);
    g_autoptr(Adaptation) adaptation = project ? adapt_open(project, &options, error) : NULL;
    if (!adaptation || !change(adaptation, error))
        return false;
    g_autoptr(BuildResult) result = rebuild ? adapt_rebuild(adaptation, rebuild, error) : NULL;
    if (result && !result->succeeded)
        build_exit(result);
    return result || !rebuild;
}

int main(int argc, char **argv)
{
    char **rest = NULL;
    const char *operand = parse_arguments(argc, argv, &rest);
    bool asked = print_flags || print_hook || outdate;
    if (!asked && !diff && !apply && !rebuild && !revert && isatty(STDIN_FILENO) &&
        isatty(STDOUT_FILENO))
        return guide_run(operand, rest, &options);
    g_autoptr(GError) error = NULL;
    if (!(asked ? answer(rest, &error) : act(operand, rest, &error)))
        cli_fail("%s", error ? error->message : "cannot write the answer");
    return EXIT_SUCCESS;
}
