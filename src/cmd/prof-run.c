// prof-run: measures any command, instrumented or not.
#include "build/process.h"
#include "common/cli.h"
#include "common/paths.h"
#include "format/run_variable.h"
#include "run/measure.h"

#include <sys/wait.h>
#include <unistd.h>

enum { MOST_REPEATS = 100000, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static gboolean quiet;
static char *label, *repeat;

static const GOptionEntry entries[] = {
    {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Store the run, but print no report", NULL},
    {"label", 0, 0, G_OPTION_ARG_FILENAME, &label, "Name the run, as in n=1000", "TEXT"},
    {"repeat", 0, 0, G_OPTION_ARG_FILENAME, &repeat,
     "Run the command N times, so that the run knows its spread", "N"},
    {0},
};

// Returns the command.
static char **parse_options(int argc, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new("COMMAND...");
    g_option_context_set_summary(context, "Measure a command and all that it starts, with no "
                                          "rebuild, and print the report on standard error.");
    g_option_context_set_description(context, "Example:\n  prof-run mpirun -np 4 ./app\n");
    g_option_context_set_strict_posix(context, true);
    g_option_context_add_main_entries(context, entries, NULL);
    cli_parse(context, &argc, &argv);
    argv[argc] = NULL;
    return argv + 1 + (argc > 1 && g_str_equal(argv[1], "--"));
}

static void print_report(char *run_dir)
{
    g_autofree char *program = paths_command("prof-report");
    pid_t child = fork();
    if (child == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        process_exec(program, (char *[]){program, run_dir, NULL}, environ);
    }
    if (child > 0)
        waitpid(child, NULL, 0);
}

static void explain_no_run(const Measurement *result)
{
    const GPtrArray *unseen = result->record->unseen;
    for (unsigned i = 0; i < unseen->len; i++)
        cli_say("%s", (const char *)unseen->pdata[i]);
    int code = WIFEXITED(result->status) ? WEXITSTATUS(result->status) : 0;
    // Under a launcher, the rank has gone to its job's run.
    if (!unseen->len && code != EXIT_CANNOT_RUN && code != EXIT_NOT_FOUND && !run_launcher())
        cli_say("%s left no profile", result->record->program);
}

int main(int argc, char **argv)
{
    char **command = parse_options(argc, argv);
    guint64 repeats = 1;
    if (repeat && !g_ascii_string_to_unsigned(repeat, 10, 1, MOST_REPEATS, &repeats, NULL))
        cli_fail("--repeat needs a whole number from 1 to %d, not \"%s\"", MOST_REPEATS, repeat);
    if (!*command)
        cli_fail("name the command to measure, as in: prof-run ./app");

    g_autoptr(GError) error = NULL;
    static Measurement result;
    if (!measure(command, label, repeats, &result, &error))
        cli_fail("%s", error->message);
    if (error)
        cli_say("%s", error->message);
    if (result.record->repeats->len < repeats && result.run_dir)
        cli_say("stopped after %u of %u repeats", result.record->repeats->len, (unsigned)repeats);
    if (!result.run_dir)
        explain_no_run(&result);
    else if (!quiet)
        print_report(result.run_dir);
    process_exit_like(result.status);
}
