// prof-report: shows where the time of a run went.
#include "common/cli.h"
#include "common/words.h"
#include "definition/results.h"
#include "profile/live.h"
#include "profile/pack.h"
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

enum { EXIT_SLOWER = 1 };
// A frame of a flame graph or a timeline shows only the start of a name.
enum { VIEWER_NAME_WIDTH = 80 };

// The options as they were typed.
static struct {
    char *view, *format, *output, *function, *sort, *table, *limit, *width, *rank, *thread;
    char *from, *to;
    char *diff, *fail_above, *fail_counts_above, *prune, *at;
    gboolean list, no_source, with_idle, merge, allow_different;
} given;

#define TEXT G_OPTION_ARG_FILENAME
static const GOptionEntry entries[] = {
    {"view", 'v', 0, TEXT, &given.view, "What to show (see below)", "VIEW"},
    {"format", 0, 0, TEXT, &given.format, "How to write it (see below)", "FORMAT"},
    {"output", 'o', 0, TEXT, &given.output, "Write to FILE; FILE.profwrap packs the run", "FILE"},
    {"function", 'f', 0, TEXT, &given.function, "Only this function, with its callers", "NAME"},
    {"rank", 'r', 0, TEXT, &given.rank, "Only this MPI rank", "N"},
    {"thread", 't', 0, TEXT, &given.thread, "Only this thread of each process", "N"},
    {"from", 0, 0, TEXT, &given.from, "Only from this many seconds after the start", "S"},
    {"to", 0, 0, TEXT, &given.to, "Only until then", "S"},
    {"sort", 's', 0, TEXT, &given.sort, "Sort by self, total, calls or another column", "COLUMN"},
    {"limit", 'n', 0, TEXT, &given.limit, "At most N rows; 0 for all", "N"},
    {"table", 0, 0, TEXT, &given.table, "Only this table of the view", "NAME"},
    {"width", 'w', 0, TEXT, &given.width, "Fit text to N columns; 0 shortens nothing", "N"},
    {"no-source", 0, 0, G_OPTION_ARG_NONE, &given.no_source, "Leave source text out", NULL},
    {"with-idle", 0, 0, G_OPTION_ARG_NONE, &given.with_idle, "Rank idle time and MPI's set-up too",
     NULL},
    {"merge", 0, 0, G_OPTION_ARG_NONE, &given.merge, "Add up all the RUNs", NULL},
    {"at", 0, 0, TEXT, &given.at, "With --view scaling: predict for this size", "NAME=SIZE"},
    {"diff", 0, 0, TEXT, &given.diff, "Compare with the run OLD, or \"previous\"", "OLD"},
    {"fail-above", 0, 0, TEXT, &given.fail_above, "With --diff: exit 1 if this much slower",
     "PERCENT"},
    {"fail-counts-above", 0, 0, TEXT, &given.fail_counts_above,
     "The same for calls and allocations", "PERCENT"},
    {"allow-different", 0, 0, G_OPTION_ARG_NONE, &given.allow_different,
     "Check even across programs or job sizes", NULL},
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

// 0 if it is not given.
static uint64_t seconds_option(const char *name, const char *text)
{
    char *end;
    double seconds = text ? g_ascii_strtod(text, &end) : 0;
    if (text &&
        (end == text || (*end && strcmp(end, "s") != 0) || !(seconds >= 0 && seconds < 1e9)))
        cli_fail("--%s needs seconds since the run's start, such as 2.5, not \"%s\"", name, text);
    return (uint64_t)(seconds * 1e9 + 0.5);
}

// Returns -1 if it was not given.
static double percent_option(const char *name, const char *text)
{
    if (!text)
        return -1;
    char *end;
    double percent = g_ascii_strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= G_MAXINT))
        cli_fail("--%s needs a percentage such as 10, not \"%s\"", name, text);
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

// Returns the RUN arguments.
static const char *const *parse_options(int argc, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new("[RUN...]");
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
    if (!!given.view + !!given.diff + !!given.prune + given.list > 1)
        cli_fail("--view, --diff, --list and --prune exclude each other");
    if (given.prune && given.output)
        cli_fail("--prune writes no file; to keep a run, first pack it with -o FILE" PACK_SUFFIX);
    if ((given.fail_above || given.fail_counts_above) && !given.diff)
        cli_fail("--fail-%sabove needs --diff OLD", given.fail_above ? "" : "counts-");
    if (given.merge && (given.diff || given.list || given.prune))
        cli_fail("--merge makes a report; to compare merged runs, pack each with -o FILE.profwrap");
    if (g_strcmp0(given.output, "-") == 0)
        g_clear_pointer(&given.output, g_free);
    return (const char *const *)argv + first;
}

// Without --format, the output's suffix decides: report.html is no place for plain text.
static const Format *choose_format(void)
{
    g_autoptr(GError) error = NULL;
    const char *suffix = given.output ? strrchr(given.output, '.') : NULL;
    if (suffix && g_ascii_strcasecmp(suffix, ".htm") == 0)
        suffix = ".html";
    if (suffix && g_ascii_strcasecmp(suffix, ".md") == 0)
        suffix = ".markdown";
    const Format *format = suffix ? format_find(suffix + 1, NULL) : NULL;
    if (given.format)
        format = format_find(given.format, &error);
    if (error)
        fail(error);
    if (format && !format->of_view && (given.diff || given.list))
        cli_fail(
            "the %s format is of one run; use text, csv, json or markdown with --diff and --list",
            format->name);
    if (format && !format->of_view && given.function)
        cli_fail("the %s format holds all functions: leave out --function", format->name);
    return format ? format : report_formats;
}

// See ReportOptions.same_runs. The words live on.
static const char *same_runs(const char *const *names)
{
    enum { MOST_NAMES = 4 };
    g_autoptr(GPtrArray) words = words_new();
    const char *values[][2] = {{"--rank", given.rank},
                               {"--thread", given.thread},
                               {"--from", given.from},
                               {"--to", given.to}};
    for (unsigned i = 0; i < G_N_ELEMENTS(values); i++)
        if (values[i][1])
            words_add(words, values[i][0], values[i][1], NULL);
    if (given.merge)
        words_add(words, "--merge", NULL);
    if (g_strv_length((char **)names) > MOST_NAMES)
        words_add(words, "RUN...", NULL);
    else
        words_add_all(words, (char *const *)names);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < words->len; i++) {
        g_autofree char *word = shell_word(words->pdata[i]);
        g_string_append_printf(text, " %s", word);
    }
    g_autofree char *printable = text_printable(text->str);
    return g_intern_string(printable);
}

static ReportOptions choose_options(const Format *format, const char *const *names)
{
    int width = number_option("width", given.width, -1);
    ReportOptions options = {
        .function = given.function,
        .sort = given.sort,
        .table = given.table,
        .at = given.at,
        .same_runs = same_runs(names),
        .limit = number_option("limit", given.limit, REPORT_DEFAULT_LIMIT),
        .no_source = given.no_source,
        .for_reading = format->is_for_reading,
        .width = width == 0 ? G_MAXINT : MAX(width, 0),
    };
    if (format == report_formats)
        destination_describe(given.output, &options);
    else if (!options.width)
        options.width = VIEWER_NAME_WIDTH;
    return options;
}

// `name` is what the user gave, or NULL. It may be, or hold, another profiler's result.
G_NORETURN static void fail_to_read(const char *name, const GError *error)
{
    g_autofree char *advice = results_advice(name ?: ".", 0);
    say(error->message);
    if (advice)
        say(advice);
    exit(CLI_EXIT_ERROR);
}

// Someone who has just measured with another profiler must not take an older run for that one.
static void mention_newer_result(const Profile *profile)
{
    // One program may record for two tools, which write in turn as it exits.
    enum { EXIT_NS = 100000000 };
    g_autofree char *advice =
        results_advice(".", profile->start_unix_ns + profile->wall_ns + EXIT_NS);
    if (advice) {
        say("this run is older than another profiler's result:");
        say(advice);
    }
}

static Selection *checked(Selection *selection, const char *name, GError *const *error)
{
    if (!selection)
        fail_to_read(name, *error);
    return selection;
}

// What takes longer to read, and so is read only for the outputs that show it.
typedef struct {
    bool path_calls, time_axis;
} Extras;

// Reads `count` runs of a selection as one.
static Analysis *load(const Selection *selection, unsigned first, unsigned count, Extras extras)
{
    AnalysisOptions options = {
        .reading = {.rank = number_option("rank", given.rank, PROFILE_ALL),
                    .thread = number_option("thread", given.thread, PROFILE_ALL),
                    .from_ns = seconds_option("from", given.from),
                    .to_ns = seconds_option("to", given.to),
                    .calls_by_function = !extras.path_calls,
                    .on_job_clock = extras.time_axis,
                    .progress = destination_show_progress},
        .with_idle = given.with_idle,
    };
    if (given.to && options.reading.to_ns <= options.reading.from_ns)
        cli_fail("--to must be later than %s", given.from ? "--from" : "0");
    if (count == 1)
        live_refresh(selection->paths->pdata[first]);
    // The handler needs the name for as long as the process lives.
    const char *run = g_intern_string(selection->paths->pdata[first]);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, run_out_of_memory, (char *)run);
    g_autoptr(GError) error = NULL;
    Analysis *analysis = analysis_load_selected(selection, first, count, &options, &error);
    if (!analysis)
        fail_to_read(run, error);
    return analysis;
}

// Runs are compared repeat by repeat, but a period is counted once, from the first repeat's start.
static Analysis *comparable(Analysis *analysis)
{
    if (analysis->profile->narrowed && analysis->profile->repeats > 1)
        cli_fail("%s has repeats, which are compared whole: leave out --from and --to",
                 printable_lines(analysis->name));
    return analysis;
}

static Analysis *load_one(const char *name, const char *compared_dir)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Selection) selection =
        checked(selection_of_one(name, compared_dir, &error), name, &error);
    return comparable(load(selection, 0, selection->paths->len, (Extras){0}));
}

static Selection *select_runs(const char *const *names, bool several)
{
    g_autoptr(GError) error = NULL;
    return checked(several ? selection_of_all(names, &error)
                           : selection_of_one(*names, NULL, &error),
                   *names, &error);
}

static void write_report(Report *report, const Format *format)
{
    g_autoptr(GError) error = NULL;
    if (!destination_write(given.output, format, report, &error))
        fail(error);
    g_autoptr(GPtrArray) notices = report_notices(report);
    for (unsigned i = 0; !format->shows_notices && i < notices->len; i++)
        say(((const Notice *)notices->pdata[i])->text);
}

// Whether the output sets several runs side by side.
static bool is_of_several(const Format *format)
{
    if (!format->of_view)
        return g_str_equal(format->name, "extrap");
    return given.view && g_ascii_strcasecmp(given.view, "scaling") == 0;
}

static void show(const char *const *names, const Format *format, const ReportOptions *options)
{
    g_autoptr(GError) error = NULL;
    const char *usual_view = given.function ? "callers" : report_views->name;
    const View *view = view_find(given.view ? given.view : usual_view, &error);
    if (!view)
        fail(error);
    bool apart = is_of_several(format) && !given.merge;
    g_autoptr(Selection) selection = select_runs(names, apart || given.merge);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    Extras extras = {format->of_view ? view_shows_path_calls(view) : !apart,
                     format->of_view ? view_shows_time_axis(view) : !apart};
    unsigned together = apart ? 1 : selection->paths->len;
    for (unsigned i = 0; i < selection->paths->len; i += together) {
        Analysis *run = load(selection, i, together, extras);
        g_ptr_array_add(runs, is_of_several(format) ? comparable(run) : run);
    }
    // Freeing a large run piece by piece takes a tenth of the time, so it is left to the exit.
    static Report *volatile report;
    report = report_new_of_runs(runs, options);
    if (format->of_view && !report_build(report, view, &error))
        fail(error);
    write_report(report, format);
    if (!*names && options->for_reading && report->profile)
        mention_newer_result(report->profile);
}

static void pack(const char *const *names)
{
    if (given.view || given.diff || given.list || given.function || given.rank || given.thread ||
        given.from || given.to)
        cli_fail("a %s file holds whole runs: give only the RUN, or --merge and several",
                 PACK_SUFFIX);
    g_autoptr(GError) error = NULL;
    g_autoptr(Selection) selection = select_runs(names, given.merge);
    g_autoptr(Analysis) analysis = load(selection, 0, selection->paths->len, (Extras){0});
    if (!pack_write(given.output, (const char *const *)analysis->paths, analysis->profile, &error))
        fail(error);
    for (unsigned i = 0; i < analysis->profile->notices->len; i++) {
        const Notice *notice = analysis->profile->notices->pdata[i];
        if (notice->kind != NOTICE_ADVICE)
            say(notice->text);
    }
}

static void compare(const char *run, const Format *format, const ReportOptions *options)
{
    GateLimits limits = {percent_option("fail-above", given.fail_above),
                         percent_option("fail-counts-above", given.fail_counts_above)};
    bool is_check = given.fail_above || given.fail_counts_above;
    g_autoptr(Analysis) new = load_one(run, NULL);
    g_autoptr(Analysis) old = load_one(given.diff, new->profile->run_dir);
    if (!run && old->profile->start_unix_ns == new->profile->start_unix_ns &&
        old->profile->wall_ns == new->profile->wall_ns)
        cli_fail("%s is the newest run, so there is nothing to compare it with", given.diff);
    g_autoptr(GError) error = NULL;
    g_autoptr(Comparison) comparison = comparison_new(old, new);
    g_autofree char *mismatch = comparison_mismatch(comparison);
    if (is_check && mismatch && !given.allow_different)
        cli_fail("%s; to check all the same, add --allow-different", printable_lines(mismatch));
    g_autoptr(Report) report = report_new(new, options);
    if (!diff_build(report, comparison, &error))
        fail(error);
    if (is_check && !diff_judge(report, comparison, limits))
        exit_status = EXIT_SLOWER;
    write_report(report, format);
    for (unsigned i = 1; is_check && i < report->verdict->len; i++)
        say(report->verdict->pdata[i]);
}

static void list(const char *dir, const Format *format, const ReportOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *unpacked = pack_is_file(dir) ? pack_open(dir, &error) : NULL;
    g_autoptr(Report) report = report_new(NULL, options);
    if (error || !run_list_build(report, unpacked ?: dir, &error))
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
    const char *const *names = parse_options(argc, argv);
    const char *run = *names;
    const Format *format = choose_format();
    if (run && names[1] && !given.merge && (!is_of_several(format) || given.diff))
        cli_fail("name one run at most; for more, use --diff OLD NEW, --merge or --view scaling");
    if (given.at && !(format->of_view && is_of_several(format)))
        cli_fail("--at needs --view scaling");
    ReportOptions options = choose_options(format, names);
    if (given.prune)
        prune(run ? run : runs_output_dir());
    else if (given.output && !given.format && pack_has_name(given.output))
        pack(names);
    else if (given.list)
        list(run ? run : runs_output_dir(), format, &options);
    else if (given.diff)
        compare(run, format, &options);
    else
        show(names, format, &options);
    return exit_status;
}
