// prof-adapt: makes instrumentation a part of a project's Makefile.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/cli.h"
#include "makefile/adapt.h"
#include "makefile/answer/answer.h"
#include "makefile/apply/review.h"
#include "makefile/guide/guide.h"

static AdaptOptions options;
static BlockQuestion question;
static gboolean diff, apply, revert;
static char *rebuild;

static const GOptionEntry entries[] = {
    {"diff", 0, 0, G_OPTION_ARG_NONE, &diff, "Only print the diff, even on a terminal", NULL},
    {"apply", 0, 0, G_OPTION_ARG_NONE, &apply, "Back up and edit without asking", NULL},
    {"rebuild", 0, 0, G_OPTION_ARG_FILENAME, &rebuild,
     "Then build and check; --rebuild alone runs make", "COMMAND"},
    {"revert", 0, 0, G_OPTION_ARG_NONE, &revert, "Take the edit out again", NULL},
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
    g_option_context_set_summary(
        context,
        "Edits a Makefile, configure.ac or CMakeLists.txt to build an instrumented program.\n"
        "On a terminal it asks at each step; otherwise it prints a diff.");
    g_option_context_add_main_entries(context, entries, NULL);
    options_add(&options, context);
    question_add_options(&question, context);
    cli_parse(context, &own, &argv);
    if (question.define) {
        argv[own] = NULL;
        *rest = argv + 1;
        return NULL;
    }
    if (own > 2)
        cli_fail("%s is one argument too many; goals and variables for make go after --", argv[2]);
    if ((apply && revert) || (diff && (apply || revert || rebuild)))
        cli_fail("choose one of --diff, --apply and --revert");
    return own > 1 ? argv[1] : NULL;
}

static bool answer(char *const *arguments, GError **error)
{
    g_autofree char *text =
        question_answer(&question, &options.setup, options.opt_in, arguments, error);
    return text && (!*text || puts(text) != EOF);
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
    bool asked = question_is_asked(&question);
    if (!asked && !diff && !apply && !rebuild && !revert && isatty(STDIN_FILENO) &&
        isatty(STDOUT_FILENO))
        return guide_run(operand, rest, &options);
    g_autoptr(GError) error = NULL;
    if (!(asked ? answer(rest, &error) : act(operand, rest, &error)))
        cli_fail("%s", error ? error->message : "cannot write the answer");
    return EXIT_SUCCESS;
}
