#include "makefile/guide/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "build/summary.h"
#include "common/cli.h"
#include "common/paths.h"
#include "common/words.h"
#include "makefile/adapt.h"
#include "makefile/answer/flags.h"
#include "makefile/guide/prompt.h"

Verdict *measure_judge(const char *program)
{
    g_autoptr(Checker) checker = checker_new(NULL);
    return checker ? checker_judge(checker, program, NULL) : NULL;
}

const Detection *measure_recording(const Verdict *verdict, const char *wanted)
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
        g_autofree char *reply = prompt_ask(question, command);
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

int measure_instrumented(const char *program, const SetupOptions *options)
{
    g_autoptr(Verdict) verdict = measure_judge(program);
    const Detection *detection = measure_recording(verdict, options->profiler);
    if (!detection) {
        cli_say("%s is not instrumented; `prof-check` says why", program);
        return EXIT_FAILURE;
    }
    SetupOptions found = *options;
    found.profiler = (char *)detection->profiler;
    g_autoptr(GError) error = NULL;
    g_autoptr(Setup) setup = setup_new(&found, &error);
    if (!setup) {
        prompt_show_error(&error);
        return EXIT_FAILURE;
    }
    g_autofree char *absolute = g_canonicalize_filename(program, NULL);
    g_autoptr(MeasureSteps) steps =
        summary_steps(setup->profiler, setup->install, absolute, verdict);
    return run_and_report(steps->run, steps->read);
}

int measure_kept(const char *program, const char *profiler, char *const *make_arguments,
                 AdaptOptions *options)
{
    static AdaptOptions recorded;
    g_autoptr(Project) project = project_find(program, make_arguments, NULL);
    bool has_block = false;
    bool fits = project && !options->setup.profiler_dir &&
                adapt_read_options(project, &recorded, &has_block, NULL) &&
                g_strcmp0(recorded.setup.profiler, profiler) == 0;
    return measure_instrumented(program, fits ? &recorded.setup : &options->setup);
}

// One of our commands, as the user would type it.
static char *own_command(const char *name)
{
    g_autofree char *path = paths_command(name);
    return shell_word(answer_is_on_path(name) ? name : path);
}

int measure_as_it_is(const char *program)
{
    g_autofree char *run = own_command("prof-run"), *report = own_command("prof-report");
    g_autofree char *path = g_strconcat(strchr(program, '/') ? "" : "./", program, NULL);
    g_autofree char *quoted = shell_word(path);
    g_autofree char *command = g_strconcat(run, " -q ", quoted, NULL);
    return run_and_report(command, report);
}
