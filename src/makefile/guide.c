#include "makefile/guide.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "build/summary.h"
#include "common/cli.h"
#include "common/paths.h"
#include "common/words.h"
#include "makefile/adapt.h"
#include "makefile/answer/flags.h"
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
    int status = 0;
    char *argv[] = {"/bin/sh", "-c", (char *)command, NULL};
    g_autoptr(GError) error = NULL;
    fflush(stdout);
    if (g_spawn_sync(NULL, argv, NULL, G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL, NULL, NULL,
                     &status, &error) &&
        g_spawn_check_wait_status(status, &error))
        return true;
    cli_say("`%s` failed: %s", command, error->message);
    return false;
}

// Asks until a run succeeds, and then shows its report with the command `read`, if there is one.
static int run_and_report(const char *suggestion, const char *read)
{
    const char *question = "Run it and see the report? Enter, another command, or n";
    bool has_failed = false;
    for (g_autofree char *command = g_strdup(suggestion);; has_failed = true) {
        g_autofree char *reply = ask(question, command);
        if (!reply || g_str_equal(reply, "n") || g_str_equal(reply, "no"))
            return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
        // A program that fails still leaves a profile.
        if (has_failed && read && g_str_equal(reply, "r"))
            break;
        if (!g_str_equal(reply, "y") && !g_str_equal(reply, "yes")) {
            g_free(command);
            command = g_steal_pointer(&reply);
        }
        if (run_shell(command))
            break;
        if (read)
            question = "Run it again? Enter, Up to edit it, r for the failed run's report, or n";
    }
    return !read || run_shell(read) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int measure(const char *program, const SetupOptions *options)
{
    g_autoptr(Verdict) verdict = judge(program);
    const Detection *detection = recording(verdict, options->profiler);
    if (!detection) {
        cli_say("%s is not instrumented; `prof-check` says why", program);
        return EXIT_FAILURE;
    }
    SetupOptions found = *options;
    found.profiler = (char *)detection->profiler;
    g_autoptr(GError) error = NULL;
    g_autoptr(Setup) setup = setup_new(&found, &error);
    if (!setup) {
        show_error(&error);
        return EXIT_FAILURE;
    }
    g_autofree char *absolute = g_canonicalize_filename(program, NULL);
    g_autoptr(MeasureSteps) steps =
        summary_steps(setup->profiler, setup->install, absolute, verdict);
    return run_and_report(steps->run, steps->read);
}

// For a program that is instrumented already. Its project's block knows where the profiler is.
static int keep_and_measure(const char *program, const char *profiler, char *const *make_arguments,
                            AdaptOptions *options)
{
    static AdaptOptions recorded;
    g_autoptr(Project) project = project_find(program, make_arguments, NULL);
    bool has_block = false;
    bool fits = project && !options->setup.profiler_dir &&
                adapt_read_options(project, &recorded, &has_block, NULL) &&
                g_strcmp0(recorded.setup.profiler, profiler) == 0;
    return measure(program, fits ? &recorded.setup : &options->setup);
}

// One of our commands, as the user would type it.
static char *own_command(const char *name)
{
    g_autofree char *path = paths_command(name);
    return shell_word(answer_is_on_path(name) ? name : path);
}

// With no rebuild, and so with no counts.
static int measure_as_it_is(const char *program)
{
    g_autofree char *run = own_command("prof-run"), *report = own_command("prof-report");
    g_autofree char *path = g_strconcat(strchr(program, '/') ? "" : "./", program, NULL);
    g_autofree char *quoted = shell_word(path);
    g_autofree char *command = g_strconcat(run, " -q ", quoted, NULL);
    return run_and_report(command, report);
}

// Asks until the user accepts a project. NULL means quit, or sets *as_it_is, which is NULL unless
// the operand is a program.
static Project *choose_project(const char *operand, char *const *make_arguments, bool *as_it_is)
{
    const char *question =
        as_it_is ? "Makefile to adapt: Enter, another path, or m to measure it with no rebuild"
                 : "Makefile to adapt: Enter, or another path";
    for (g_autofree char *given = g_strdup(operand);;) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Project) project = project_find(given, make_arguments, &error);
        g_autofree char *path =
            project ? g_canonicalize_filename(project_file(project), project->folder) : NULL;
        g_autoptr(Origin) origin = path ? origin_find(path, &error) : NULL;
        if (origin && project->generator)
            origin->kind =
                project->generator->kind == GENERATOR_CMAKE ? ORIGIN_CMAKE : ORIGIN_AUTOMAKE;
        if (!origin)
            show_error(&error);
        else if (g_strcmp0(given, operand) != 0)
            return g_steal_pointer(&project);
        else
            printf("The build system is %s.\n", origin_name(origin));
        g_autofree char *reply = ask(question, origin ? path : as_it_is ? "m" : "q");
        if (as_it_is && g_strcmp0(reply, "m") == 0)
            *as_it_is = true;
        if (!reply || g_str_equal(reply, "q") || (as_it_is && *as_it_is))
            return NULL;
        if (origin && (g_str_equal(reply, path) || g_str_equal(reply, "y")))
            return g_steal_pointer(&project);
        g_free(given);
        given = g_steal_pointer(&reply);
    }
}

// False means quit. Automake's and CMake's blocks have only the one form.
static bool choose_form(const Project *project, AdaptOptions *options)
{
    static AdaptOptions recorded;
    bool has_block = false;
    if (options->opt_in || project->generator)
        return true;
    adapt_read_options(project, &recorded, &has_block, NULL);
    char choice =
        choose("Instrument [a]lways, or [o]nly under `make PROFWRAP=1` (the form to commit)",
               recorded.opt_in ? "oa" : "ao");
    options->opt_in = choice == 'o';
    return choice != 'q';
}

// If `command` only calls make, its words become the project's goals and variables.
static bool take_make_command(Project *project, const char *command)
{
    const char *rest = command;
    g_autoptr(GArray) commands = shell_read_line(&rest);
    const ShellCommand *only =
        commands->len == 1 ? &g_array_index(commands, ShellCommand, 0) : NULL;
    if (!only || only->computed || project->generator || !g_str_has_prefix(command, "make") ||
        !g_str_equal(only->words[0], "make"))
        return false;
    g_autoptr(Project) named = project_find(project->folder, only->words + 1, NULL);
    if (!named || !g_str_equal(named->folder, project->folder) ||
        g_strcmp0(named->makefile, project->makefile) != 0)
        return false;
    g_strfreev(project->make);
    project->make = g_steal_pointer(&named->make);
    return true;
}

// False means quit. The reply may be a whole make command, or only what is to be added.
static bool ask_for_arguments(Project *project)
{
    g_autofree char *make = shell_join(project->make);
    for (;;) {
        g_autofree char *reply = ask("Goals and variables for make, such as CC=gcc all", make);
        if (!reply)
            return false;
        g_autofree char *longer = g_strconcat(make, " ", reply, NULL);
        if (take_make_command(project, reply) || take_make_command(project, longer))
            return true;
        puts("That is not a make command for this Makefile.");
    }
}

// Asks for make's arguments until its dry run works. NULL with no error means quit.
static Proposal *propose_with_help(Adaptation *adaptation, GError **error)
{
    for (bool is_first = true;; is_first = false) {
        g_autoptr(Proposal) proposal = adapt_propose(adaptation, error);
        if (proposal ? !proposal->lacks_compiler || !is_first
                     : !adaptation->setup || adaptation->project->generator)
            return g_steal_pointer(&proposal);
        if (!proposal)
            show_error(error);
        if (!ask_for_arguments(adaptation->project))
            return NULL;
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

// False if the user leaves the files as they are, or on an error.
static bool edit(Adaptation *adaptation, GError **error)
{
    g_autoptr(Proposal) proposal = propose_with_help(adaptation, error);
    if (proposal && (!proposal->changes->len || review(adaptation, proposal->changes)))
        return adapt_apply(adaptation, proposal, error);
    if (!*error)
        puts("Nothing was changed.");
    return false;
}

// Other goals and variables may need another edit.
static BuildResult *build_with(Adaptation *adaptation, const char *command, GError **error)
{
    g_autofree char *make = shell_join(adaptation->project->make);
    if (!g_str_equal(command, make) && take_make_command(adaptation->project, command)) {
        g_autoptr(Proposal) proposal = adapt_propose(adaptation, NULL);
        if (proposal && proposal->changes->len && review(adaptation, proposal->changes) &&
            !adapt_apply(adaptation, proposal, error))
            return NULL;
    }
    return adapt_rebuild(adaptation, g_str_equal(command, make) ? "" : command, error);
}

// Asks until a build succeeds.
static int build_and_measure(Adaptation *adaptation, const char *program)
{
    g_autofree char *command = shell_join(adaptation->project->make);
    for (bool has_failed = false;; has_failed = true) {
        char *reply = ask("Build command: Enter, Up to edit it, or another", command);
        if (!reply) {
            cli_say("to build later: prof-adapt --rebuild; to undo: %s", adaptation->undo);
            return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
        }
        g_free(command);
        command = reply;
        g_autoptr(GError) error = NULL;
        g_autoptr(BuildResult) result = build_with(adaptation, command, &error);
        if (result && result->succeeded && (program || result->programs->len))
            return measure(program ?: result->programs->pdata[0], &adaptation->options->setup);
        if (result && result->succeeded)
            puts("That built no program.");
        if (error)
            show_error(&error);
        puts("If make needs goals or variables, add them, as in: make CC=gcc all");
    }
}

static int prepare(Project *project, const char *program, AdaptOptions *options, GError **error)
{
    g_autoptr(Adaptation) adaptation = adapt_open(project, options, error);
    if (!adaptation || !choose_form(project, options) || !edit(adaptation, error))
        return EXIT_SUCCESS;
    return build_and_measure(adaptation, program);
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
                       ? keep_and_measure(program, detection->profiler, make_arguments, options)
                       : EXIT_SUCCESS;
    } else if (program) {
        printf("%s is not instrumented.\n", operand);
    }
    bool as_it_is = false;
    Project *project = choose_project(operand, make_arguments, program ? &as_it_is : NULL);
    if (as_it_is)
        return measure_as_it_is(operand);
    g_autoptr(GError) error = NULL;
    int status = project ? prepare(project, program, options, &error) : EXIT_SUCCESS;
    if (!error)
        return status;
    show_error(&error);
    return CLI_EXIT_ERROR;
}
