#include "makefile/guide/guide.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/cli.h"
#include "makefile/adapt.h"
#include "makefile/apply/review.h"
#include "makefile/find/origin.h"
#include "makefile/guide/measure.h"
#include "makefile/guide/prompt.h"
#include "makefile/read/shell.h"

// Asks until the user accepts a project. NULL means quit, or sets *as_it_is, which is NULL unless
// the operand is a program.
static Project *choose_project(const char *operand, char *const *make_arguments, bool *as_it_is)
{
    const char *question = as_it_is
                               ? "Makefile to adapt: Enter, another path, or m to measure it as is"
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
            prompt_show_error(&error);
        else if (g_strcmp0(given, operand) != 0)
            return g_steal_pointer(&project);
        else
            printf("The build system is %s.\n", origin_name(origin));
        g_autofree char *reply = prompt_ask(question, origin ? path : as_it_is ? "m" : "q");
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
        prompt_choose("Instrument [a]lways, or [o]nly under `make PROFWRAP=1` (the form to commit)",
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
        g_autofree char *reply =
            prompt_ask("Goals and variables for make, such as CC=gcc all", make);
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
            prompt_show_error(error);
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
            prompt_show_error(&error);
            return false;
        }
        char choice = prompt_choose("[s]ave with a backup, [e]dit or [d]iscard", "sed");
        if (choice != 'e')
            return choice == 's';
        if (!review_in_editor(changes, &error))
            prompt_show_error(&error);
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
        char *reply = prompt_ask("Build command: Enter, Up to edit it, or another", command);
        if (!reply) {
            cli_say("to build later: prof-adapt --rebuild; to undo: %s", adaptation->undo);
            return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
        }
        g_free(command);
        command = reply;
        g_autoptr(GError) error = NULL;
        g_autoptr(BuildResult) result = build_with(adaptation, command, &error);
        if (result && result->succeeded && (program || result->programs->len))
            return measure_instrumented(program ?: result->programs->pdata[0],
                                        &adaptation->options->setup);
        if (result && result->succeeded)
            puts("That built no program.");
        if (error)
            prompt_show_error(&error);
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
    g_autoptr(Verdict) verdict = program ? measure_judge(program) : NULL;
    const Detection *detection = measure_recording(verdict, options->setup.profiler);
    if (detection) {
        printf("%s is already instrumented for %s.\n", operand, detection->title);
        char choice = prompt_choose("[k]eep it and measure, or [p]repare anew", "kp");
        if (choice != 'p')
            return choice == 'k'
                       ? measure_kept(program, detection->profiler, make_arguments, options)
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
    prompt_show_error(&error);
    return CLI_EXIT_ERROR;
}
