// prof-report: shows where the time of a run went.
#include "common/cli.h"
#include "profile/runs.h"
#include "report/destination.h"
#include "report/diff.h"
#include "report/formats.h"
#include "report/registry.h"
#include "report/run_list.h"
#include "report/text.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_SLOWER = 1, MAX_REGRESSIONS_SHOWN = 10 };
// A frame of a flame graph or a timeline shows only the start of a name.
enum { VIEWER_NAME_WIDTH = 80 };

// The options as they were typed.
static struct {
    char *view, *format, *output, *function, *sort, *table, *limit, *width, *rank, *thread;
    char *diff, *fail_above, *prune;
    gboolean list, no_source, with_idle;
} given;

#define TEXT G_OPTION_ARG_FILENAME
static const GOptionEntry entries[] = {
    {"view", 'v', 0, TEXT, &given.view, "What to show (see below)", "VIEW"},
    {"format", 0, 0, TEXT, &given.format, "How to write it (see below)", "FORMAT"},
    {"output", 'o', 0, TEXT, &given.output, "Write to FILE", "FILE"},
    {"function", 'f', 0, TEXT, &given.function, "Only this function, with its callers", "NAME"},
    {"rank", 'r', 0, TEXT, &given.rank, "Only this MPI rank", "N"},
    {"thread", 't', 0, TEXT, &given.thread, "Only this thread of each process", "N"},
    {"sort", 's', 0, TEXT, &given.sort, "Sort by self, total, calls or another column", "COLUMN"},
    {"limit", 'n', 0, TEXT, &given.limit, "At most N rows; 0 for all", "N"},
    {"table", 0, 0, TEXT, &given.table, "Only this table of the view", "NAME"},
    {"width", 'w', 0, TEXT, &given.width, "Fit text to N columns; 0 shortens nothing", "N"},
    {"no-source", 0, 0, G_OPTION_ARG_NONE, &given.no_source, "Leave source text out", NULL},
    {"with-idle", 0, 0, G_OPTION_ARG_NONE, &given.with_idle, "Rank idle time and MPI's set-up too",
     NULL},
    {"diff", 0, 0, TEXT, &given.diff, "Compare with the run OLD, or \"previous\"", "OLD"},
    {"fail-above", 0, 0, TEXT, &given.fail_above, "With --diff: exit 1 if this much slower",
     "PERCENT"},
    {"list", 'l', 0, G_OPTION_ARG_NONE, &given.list, "List the stored runs", NULL},
    {"prune", 0, 0, TEXT, &given.prune, "Delete all but the newest N runs", "N"},
    {0},
};

static volatile sig_atomic_t exit_status = EXIT_SUCCESS;

// Whoever closed the pipe has read enough.
static void end_quietly(G_GNUC_UNUSED int number)
{
    _exit(exit_status);
}

// Messages quote names and paths from the profile.
static char *printable_lines(const char *message)
{
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = text_printable(raw);
    }
    return g_strjoinv("\n", lines);
}

static void say(const char *message)
{
    g_autofree char *text = printable_lines(message);
    cli_say("%s", text);
}

G_NORETURN static void fail(const GError *error)
{
    cli_fail("%s", printable_lines(error->message));
}

// GLib's one fatal error here is a failed allocation, after which it would dump core.
static void run_out_of_memory(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                              G_GNUC_UNUSED const char *message, gpointer run)
{
    fprintf(stderr, "prof-report: %s is too large for the memory that this process may use\n",
            (const char *)run);
    _exit(CLI_EXIT_ERROR);
}

static int number_option(const char *name, const char *text, int unset)
{
    guint64 number;
    if (!text)
        return unset;
    if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &number, NULL))
        cli_fail("--%s needs a whole number from 0 up, not \"%s\"", name, text);
    return (int)number;
}

static double percent_option(const char *text)
{
    char *end;
    double percent = g_ascii_strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= G_MAXINT))
        cli_fail("--fail-above needs a percentage such as 10, not \"%s\"", text);
    return percent;
}

// GLib does not take a value that is joined to its option, as in -n3. The words live on.
static char **split_joined_values(int *argc, char **argv)
{
    static GPtrArray *volatile words;
    words = g_ptr_array_new();
    bool is_value = true, past_options = false;
    for (char **word = argv; *word; word++) {
        bool is_option = !is_value && !past_options && **word == '-';
        past_options |= is_option && g_str_equal(*word, "--");
        is_value = false;
        char *rest = *word;
        for (const GOptionEntry *entry = entries; is_option && entry->long_name; entry++) {
            bool is_short = entry->short_name && (*word)[1] == entry->short_name;
            bool is_long = (*word)[1] == '-' && g_str_equal(*word + 2, entry->long_name);
            if (entry->arg != TEXT || !(is_short || is_long))
                continue;
            is_value = is_long || !(*word)[2];
            if (!is_value) {
                g_ptr_array_add(words,
                                (char *)g_intern_string((char[]){'-', entry->short_name, 0}));
                rest += 2;
            }
        }
        g_ptr_array_add(words, rest);
    }
    *argc = (int)words->len;
    g_ptr_array_add(words, NULL);
    return (char **)words->pdata;
}

// Returns the RUN argument, or NULL.
static const char *parse_options(int argc, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new("[RUN]");
    g_autoptr(GString) choices = g_string_new("Views:\n");
    for (const View *view = report_views; view->name; view++)
        g_string_append_printf(choices, "  %-15s%s\n", view->name, view->summary);
    g_string_append(choices, "\nFormats:\n");
    for (const Format *format = report_formats; format->name; format++)
        g_string_append_printf(choices, "  %-15s%s\n", format->name, format->summary);
    g_option_context_set_summary(context, "Shows where the time of a run went: by default, of the "
                                          "newest in ./profwrap.out.");
    g_option_context_set_description(context, choices->str);
    g_option_context_add_main_entries(context, entries, NULL);
    argv = split_joined_values(&argc, argv);
    cli_parse(context, &argc, &argv);

    int first = argc > 1 && strcmp(argv[1], "--") == 0 ? 2 : 1;
    if (argc > first + 1)
        cli_fail("name one run at most; to compare two, use --diff OLD NEW");
    if (!!given.view + !!given.diff + !!given.prune + given.list > 1)
        cli_fail("--view, --diff, --list and --prune exclude each other");
    if (given.fail_above && !given.diff)
        cli_fail("--fail-above needs --diff OLD");
    if (g_strcmp0(given.output, "-") == 0)
        g_clear_pointer(&given.output, g_free);
    return argc > first ? argv[first] : NULL;
}

// Without --format, the output's suffix decides: report.html is no place for plain text.
static const Format *choose_format(void)
{
    g_autoptr(GError) error = NULL;
    const char *suffix = given.output ? strrchr(given.output, '.') : NULL;
    if (suffix && g_ascii_strcasecmp(suffix, ".htm") == 0)
        suffix = ".html";
    const Format *format = suffix ? format_find(suffix + 1, NULL) : NULL;
    if (given.format)
        format = format_find(given.format, &error);
    if (error)
        fail(error);
    if (format && !format->of_view && (given.diff || given.list))
        cli_fail("the %s format is of one run; use text, csv or json with --diff and --list",
                 format->name);
    if (format && !format->of_view && given.function)
        cli_fail("the %s format holds all functions: leave out --function", format->name);
    return format ? format : report_formats;
}

static ReportOptions choose_options(const Format *format)
{
    int width = number_option("width", given.width, -1);
    ReportOptions options = {
        .function = given.function,
        .sort = given.sort,
        .table = given.table,
        .limit = number_option("limit", given.limit, REPORT_DEFAULT_LIMIT),
        .no_source = given.no_source,
        .for_reading = format == report_formats,
        .width = width == 0 ? G_MAXINT : MAX(width, 0),
    };
    if (options.for_reading)
        destination_describe(given.output, &options);
    else if (!options.width)
        options.width = VIEWER_NAME_WIDTH;
    return options;
}

static Analysis *load(const char *name, const char *compared_dir)
{
    AnalysisOptions options = {
        .reading = {.rank = number_option("rank", given.rank, PROFILE_ALL),
                    .thread = number_option("thread", given.thread, PROFILE_ALL),
                    .progress = destination_show_progress},
        .with_idle = given.with_idle,
    };
    g_autoptr(GError) error = NULL;
    char *found = runs_find(name, compared_dir, &error);
    if (!found)
        fail(error);
    // The handler needs the name for as long as the process lives.
    const char *run = g_intern_string(found);
    g_free(found);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, run_out_of_memory, (char *)run);
    Analysis *analysis = analysis_load(run, &options, &error);
    if (!analysis)
        fail(error);
    return analysis;
}

static void write_report(Report *report, const Format *format)
{
    g_autoptr(GError) error = NULL;
    if (!destination_write(given.output, format, report, &error))
        fail(error);
    if (format->shows_notices)
        return;
    for (unsigned i = 0; report->profile && i < report->profile->notices->len; i++)
        say(((const Notice *)report->profile->notices->pdata[i])->text);
}

static void show(const char *run, const Format *format, const ReportOptions *options)
{
    g_autoptr(GError) error = NULL;
    const char *usual_view = given.function ? "callers" : report_views->name;
    const View *view = view_find(given.view ? given.view : usual_view, &error);
    if (!view)
        fail(error);
    // Freeing a large run piece by piece takes a tenth of the time, so it is left to the exit.
    static Report *volatile report;
    report = report_new(load(run, NULL), options);
    if (format->of_view && !report_build(report, view, &error))
        fail(error);
    write_report(report, format);
}

static void compare(const char *run, const Format *format, const ReportOptions *options)
{
    double percent = given.fail_above ? percent_option(given.fail_above) : 0;
    g_autoptr(Analysis) new = load(run, NULL);
    g_autoptr(Analysis) old = load(given.diff, new->profile->run_dir);
    if (!run && old->profile->start_unix_ns == new->profile->start_unix_ns &&
        old->profile->wall_ns == new->profile->wall_ns)
        cli_fail("%s is the newest run, so there is nothing to compare it with", given.diff);
    g_autoptr(GError) error = NULL;
    g_autoptr(Comparison) comparison = comparison_new(old->work, new->work);
    g_autoptr(Report) report = report_new(new, options);
    if (!diff_build(report, comparison, &error))
        fail(error);
    g_autoptr(GArray) regressions = comparison_regressions(comparison, percent);
    if (!given.fail_above)
        g_array_set_size(regressions, 0);
    if (regressions->len)
        exit_status = EXIT_SLOWER;
    write_report(report, format);
    for (unsigned i = 0; i < MIN(regressions->len, MAX_REGRESSIONS_SHOWN); i++) {
        g_autofree char *what =
            diff_describe_regression(&g_array_index(regressions, Regression, i));
        g_autofree char *message = g_strdup_printf("fails the check at %g%%: %s", percent, what);
        say(message);
    }
    if (regressions->len > MAX_REGRESSIONS_SHOWN)
        cli_say("... and %u more", regressions->len - MAX_REGRESSIONS_SHOWN);
}

static void list(const char *dir, const Format *format, const ReportOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = report_new(NULL, options);
    if (!run_list_build(report, dir, &error))
        fail(error);
    write_report(report, format);
}

static void prune(const char *dir)
{
    g_autoptr(GError) error = NULL;
    Pruning result;
    if (!runs_prune(dir, number_option("prune", given.prune, 0), &result, &error))
        fail(error);
    printf("Removed %u run%s and kept %u.\n", result.removed, result.removed == 1 ? "" : "s",
           result.kept);
    if (result.kept_running)
        cli_say("%u of those may still be running, here or on another machine",
                result.kept_running);
}

int main(int argc, char **argv)
{
    // Only the character set: numbers keep their decimal point.
    setlocale(LC_CTYPE, "");
    signal(SIGPIPE, end_quietly);
    const char *run = parse_options(argc, argv);
    const Format *format = choose_format();
    ReportOptions options = choose_options(format);
    if (given.prune)
        prune(run ? run : runs_output_dir());
    else if (given.list)
        list(run ? run : runs_output_dir(), format, &options);
    else if (given.diff)
        compare(run, format, &options);
    else
        show(run, format, &options);
    return exit_status;
}
