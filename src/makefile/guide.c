#include "makefile/guide.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "build/summary.h"
#include "common/cli.h"
#include "definition/catalogue.h"
#include "definition/install.h"
#include "makefile/adapt.h"
#include "makefile/apply/review.h"
#include "makefile/find/origin.h"
#include "makefile/read/shell.h"

static void show_error(GError **error)
{
    fflush(stdout);
    cli_say("%s", (*error)->message);
    g_clear_error(error);
}

// Bash lends its line editor: linking one would slow each make of an adapted project. The
// suggestion is the history's one entry, and the reply comes back on standard error.
static const char read_line[] = "exec 3>&2 2>&1; HISTFILE=; history -s -- \"$2\"; "
                                "read -erp \"$1 [$2]: \" && printf %s \"$REPLY\" >&3";

// The reply, or `suggestion` for an empty one. NULL means quit.
static char *ask(const char *question, const char *suggestion)
{
    const char *argv[] = {"bash", "-c", read_line, "bash", question, suggestion, NULL};
    g_autofree char *reply = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    fflush(stdout);
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
                      NULL, NULL, NULL, &reply, &status, &error))
        cli_fail("guided use needs bash; without it, use --diff or --apply: %s", error->message);
    if (status)
        putchar('\n');
    if (status || g_str_equal(g_strstrip(reply), "q"))
        return NULL;
    return g_strdup(*reply ? reply : suggestion);
}

// One of `letters`, of which the first is the suggestion; or 'q'.
static char choose(const char *question, const char *letters)
{
    for (;;) {
        g_autofree char *reply = ask(question, (char[]){letters[0], '\0'});
        if (!reply || g_str_equal(reply, "quit"))
            return 'q';
        if (strchr(letters, g_ascii_tolower(*reply)))
            return g_ascii_tolower(*reply);
    }
}

static Verdict *judge(const char *program)
{
    g_autoptr(Checker) checker = checker_new(NULL);
    return checker ? checker_judge(checker, program, NULL) : NULL;
}

// What the program records for: the profiler `wanted`, or with NULL any. NULL if none.
static const Detection *recording(const Verdict *verdict, const char *wanted)
{
    for (guint i = 0; verdict && i < verdict->detections->len; i++) {
        const Detection *detection = verdict->detections->pdata[i];
        if (detection->state == STATE_RECORDS &&
            (!wanted || g_str_equal(wanted, detection->profiler)))
            return detection;
    }
    return NULL;
}

static bool run_shell(const char *command)
{
    g_autoptr(GError) error = NULL;
    if (shell_run((const char *[]){"/bin/sh", "-c", command, NULL}, 0, &error))
        return true;
    cli_say("`%s` failed", command);
    return false;
}

static int measure(const char *program, const char *wanted, const char *profiler_dir)
{
    g_autoptr(Verdict) verdict = judge(program);
    const Detection *detection = recording(verdict, wanted);
    if (!detection) {
        cli_say("%s is not instrumented; `prof-check` says why", program);
        return EXIT_FAILURE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Definition) definition = definition_load(detection->profiler, &error);
    g_auto(GStrv) install =
        definition ? definition_find_install(definition, profiler_dir, &error) : NULL;
    if (!install) {
        show_error(&error);
        return EXIT_FAILURE;
    }
    g_autofree char *absolute = g_canonicalize_filename(program, NULL);
    g_autoptr(MeasureSteps) steps = summary_steps(definition, install, absolute, verdict);
    g_autofree char *run =
        ask("Run it and see the report? Enter, another command, or n", steps->run);
    if (!run || g_str_equal(run, "n") || g_str_equal(run, "no"))
        return EXIT_SUCCESS;
    // A program that fails still leaves a profile.
    run_shell(g_str_equal(run, "y") || g_str_equal(run, "yes") ? steps->run : run);
    return !steps->read || run_shell(steps->read) ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Asks until the user accepts a Makefile. NULL means quit.
static Project *choose_project(const char *operand, char *const *make_arguments)
{
    for (g_autofree char *given = g_strdup(operand);;) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Project) project = project_find(given, make_arguments, &error);
        g_autofree char *path =
            project ? g_canonicalize_filename(project->makefile, project->folder) : NULL;
        g_autoptr(Origin) origin = path ? origin_find(path, &error) : NULL;
        if (!origin)
            show_error(&error);
        else if (g_strcmp0(given, operand) != 0)
            return g_steal_pointer(&project);
        else
            printf("The build system is %s.\n", origin_name(origin));
        g_autofree char *reply =
            ask("Makefile to adapt: Enter, or another path", origin ? path : "q");
        if (!reply || g_str_equal(reply, "q"))
            return NULL;
        if (origin && (g_str_equal(reply, path) || g_str_equal(reply, "y")))
            return g_steal_pointer(&project);
        g_free(given);
        given = g_steal_pointer(&reply);
    }
}

// Whether the user wants the changes saved.
static bool review(const Adaptation *adaptation, GPtrArray *changes)
{
    const char *no_colour = g_getenv("NO_COLOR");
    for (g_autoptr(GError) error = NULL;;) {
        if (!review_print_diff(changes, adaptation->start_folder, !no_colour || !*no_colour,
                               &error)) {
            show_error(&error);
            return false;
        }
        char choice = choose("[s]ave with a backup, [e]dit or [d]iscard", "sed");
        if (choice != 'e')
            return choice == 's';
        if (!review_in_editor(changes, &error))
            show_error(&error);
    }
}

static int build_and_measure(Adaptation *adaptation, const char *program, GError **error)
{
    g_autofree char *make = shell_join(adaptation->project->make);
    g_autofree char *command = ask("Build command: Enter, Up to edit it, or another", make);
    if (!command) {
        cli_say("to build later: %s; to undo: %s", make, adaptation->undo);
        return EXIT_SUCCESS;
    }
    g_autoptr(BuildResult) result =
        adapt_rebuild(adaptation, g_str_equal(command, make) ? "" : command, error);
    if (!result || !result->succeeded)
        return EXIT_FAILURE;
    if (!program && !result->programs->len)
        return EXIT_SUCCESS;
    return measure(program ? program : result->programs->pdata[0],
                   adaptation->setup->profiler->name, adaptation->options->setup.profiler_dir);
}

static int prepare(Project *project, const char *program, AdaptOptions *options, GError **error)
{
    g_autoptr(Adaptation) adaptation = adapt_open(project, options, error);
    g_autoptr(Proposal) proposal = adaptation ? adapt_propose(adaptation, error) : NULL;
    if (!proposal)
        return EXIT_FAILURE;
    if (proposal->changes->len && !review(adaptation, proposal->changes)) {
        puts("Nothing was changed.");
        return EXIT_SUCCESS;
    }
    return adapt_apply(adaptation, proposal, error) ? build_and_measure(adaptation, program, error)
                                                    : EXIT_FAILURE;
}

int guide_run(const char *operand, char *const *make_arguments, AdaptOptions *options)
{
    puts("Enter takes what is in brackets, Up lets you edit it, and q quits.");
    bool is_program = operand && project_is_program(operand);
    g_autofree char *program = is_program ? g_canonicalize_filename(operand, NULL) : NULL;
    g_autoptr(Verdict) verdict = program ? judge(program) : NULL;
    const Detection *detection = recording(verdict, options->setup.profiler);
    if (detection) {
        printf("%s is already instrumented for %s.\n", operand, detection->title);
        char choice = choose("[k]eep it and measure, or [p]repare anew", "kp");
        if (choice != 'p')
            return choice == 'k'
                       ? measure(program, detection->profiler, options->setup.profiler_dir)
                       : EXIT_SUCCESS;
    } else if (program) {
        printf("%s is not instrumented.\n", operand);
    }
    Project *project = choose_project(operand, make_arguments);
    g_autoptr(GError) error = NULL;
    int status = project ? prepare(project, program, options, &error) : EXIT_SUCCESS;
    if (!error)
        return status;
    show_error(&error);
    return CLI_EXIT_ERROR;
}
