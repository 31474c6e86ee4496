// --view timeline: the functions, the activities and the memory over time, and the main loop's
// steps.
#include "analysis/timeline.h"
#include "profile/split.h"
#include "report/text.h"
#include "report/views.h"

#include <math.h>

enum { CHARTED_FUNCTIONS = 8, NARROWEST_CHART = 20, BESIDE_CHART = 36 };

static const Column function_columns[] = {
    {"start_seconds", "start", COLUMN_SECONDS}, {"end_seconds", "end", COLUMN_SECONDS},
    {"function", "function", COLUMN_NAME},      {"self_seconds", "self", COLUMN_SECONDS},
    {"apart_seconds", NULL, COLUMN_SECONDS},    {"activity", NULL, COLUMN_TEXT},
};

static const Column activity_columns[] = {
    {"start_seconds", "start", COLUMN_SECONDS},
    {"end_seconds", "end", COLUMN_SECONDS},
    {"compute_seconds", "compute", COLUMN_SECONDS},
    {"library_seconds", "library", COLUMN_SECONDS},
    {"kernel_seconds", "kernel", COLUMN_SECONDS},
    {"io_seconds", "I/O", COLUMN_SECONDS},
    {"mpi_seconds", "MPI", COLUMN_SECONDS},
    {"wait_seconds", "wait", COLUMN_SECONDS},
    {"apart_seconds", "idle", COLUMN_SECONDS},
    {"resident_bytes", "memory", COLUMN_BYTES},
    {"rank", "rank", COLUMN_ID},
};

static const Column chart_columns[] = {
    {"seconds", "time", COLUMN_SECONDS},
    {"chart", "over time", COLUMN_WHOLE},
    {"name", "in", COLUMN_NAME},
};

static const Column loop_columns[] = {
    {"function", "main loop in", COLUMN_NAME},
    {"callee", "calling", COLUMN_NAME},
    {"steps", "steps", COLUMN_COUNT},
    {"first_seconds", "first", COLUMN_SECONDS},
    {"median_seconds", "median", COLUMN_SECONDS},
    {"last_seconds", "last", COLUMN_SECONDS},
    {"slowest_seconds", "slowest", COLUMN_SECONDS},
    {"slowest_step", "at step", COLUMN_ID},
};

static const Column step_columns[] = {
    {"step", "step", COLUMN_ID},
    {"start_seconds", "start", COLUMN_SECONDS},
    {"seconds", "time", COLUMN_SECONDS},
};

static Cell cell_ns(double ns)
{
    return cell_number(nearest_whole(ns));
}

static Cell cell_bin_start(const Timeline *timeline, unsigned bin)
{
    return cell_number(timeline_bin_start_ns(timeline, bin));
}

static void add_functions(Report *report, const Timeline *timeline, const GPtrArray *functions)
{
    Table *table =
        report_add_table(report, "timeline", function_columns, G_N_ELEMENTS(function_columns));
    for (unsigned bin = 0; bin < TIMELINE_BINS; bin++) {
        for (unsigned i = 0; i < functions->len; i++) {
            const Function *function = functions->pdata[i];
            const FunctionCurves *curves = timeline->by_function[function->index];
            if (curves && curves->self_ns[bin] >= 1)
                TABLE_ADD_ROW(table, function, cell_bin_start(timeline, bin),
                              cell_bin_start(timeline, bin + 1), cell_text(function->name),
                              cell_ns(curves->self_ns[bin]),
                              cell_ns(curves->self_ns[bin] - curves->work_ns[bin]),
                              cell_text(activity_name(function_activity(function))));
        }
    }
}

// `rank` is missing for the whole run.
static void add_activities(Table *table, const Timeline *timeline, const ActivityCurves ns,
                           Cell rank)
{
    for (unsigned bin = 0; bin < TIMELINE_BINS; bin++) {
        uint64_t bytes = rank.missing ? timeline->resident_bytes[bin] : 0;
        TABLE_ADD_ROW(table, NULL, cell_bin_start(timeline, bin), cell_bin_start(timeline, bin + 1),
                      cell_ns(ns[ACTIVITY_COMPUTE][bin]), cell_ns(ns[ACTIVITY_LIBRARY][bin]),
                      cell_ns(ns[ACTIVITY_KERNEL][bin]), cell_ns(ns[ACTIVITY_IO][bin]),
                      cell_ns(ns[ACTIVITY_MPI][bin]), cell_ns(ns[ACTIVITY_WAIT][bin]),
                      cell_ns(ns[ACTIVITY_APART][bin] + ns[ACTIVITY_OUTSIDE][bin]),
                      bytes ? cell_number(bytes) : cell_missing(), rank);
    }
}

typedef struct {
    Table *table;
    unsigned width;
} Chart;

static double mean_at(const Chart *chart, const double *bins, unsigned column)
{
    unsigned first = column * TIMELINE_BINS / chart->width,
             end = (column + 1) * TIMELINE_BINS / chart->width;
    double sum = 0;
    for (unsigned bin = first; bin < end; bin++)
        sum += bins[bin];
    return sum / (end - first);
}

static double highest(const Chart *chart, const double *bins)
{
    double most = 0;
    for (unsigned column = 0; column < chart->width; column++)
        most = fmax(most, mean_at(chart, bins, column));
    return most;
}

static const char *draw(const Chart *chart, const double *bins, double full)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {" ", ".", ":", "-", "=", "+", "*", "#", "@"};
    const char *const *levels = g_get_charset(NULL) ? blocks : letters;
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned column = 0; column < chart->width; column++) {
        double height = full > 0 ? 8 * mean_at(chart, bins, column) / full : 0;
        g_string_append(line, levels[height < 0.3 ? 0 : CLAMP(lround(height), 1, 8)]);
    }
    return table_keep(chart->table, "%s", line->str);
}

static void add_curve(const Chart *chart, const char *name, const double *ns, double full)
{
    double sum = 0;
    for (unsigned bin = 0; bin < TIMELINE_BINS; bin++)
        sum += ns[bin];
    if (sum > 0)
        TABLE_ADD_ROW(chart->table, NULL, cell_ns(sum), cell_text(draw(chart, ns, full)),
                      cell_text(name));
}

static void add_caption(const Chart *chart, const char *drawing, const char *name)
{
    TABLE_ADD_ROW(chart->table, NULL, (Cell){.missing = true, .blank = true}, cell_text(drawing),
                  cell_text(name));
}

static void add_memory_curve(const Chart *chart, const Timeline *timeline)
{
    double bytes[TIMELINE_BINS];
    uint64_t most = 0;
    for (unsigned bin = 0; bin < TIMELINE_BINS; bin++) {
        bytes[bin] = (double)timeline->resident_bytes[bin];
        most = MAX(most, timeline->resident_bytes[bin]);
    }
    g_autofree char *peak = text_bytes(most);
    if (most)
        add_caption(chart, draw(chart, bytes, (double)most),
                    table_keep(chart->table, "memory, to %s", peak));
}

// All the curves of work have the scale of its highest sum.
static void add_chart(Report *report, const Timeline *timeline, const GPtrArray *functions)
{
    static const struct {
        Activity activity;
        const char *name;
    } activities[] = {
        {ACTIVITY_MPI, "all MPI"}, {ACTIVITY_IO, "all I/O"}, {ACTIVITY_WAIT, "all waiting"}};
    Chart chart = {
        report_add_table(report, "timeline", chart_columns, G_N_ELEMENTS(chart_columns)),
        CLAMP((int)report->options->width - BESIDE_CHART, NARROWEST_CHART, TIMELINE_BINS)};
    double work_ns[TIMELINE_BINS] = {0};
    for (Activity activity = 0; activity < ACTIVITIES; activity++)
        for (unsigned bin = 0; bin < TIMELINE_BINS; bin++)
            work_ns[bin] += timeline->activities[activity][bin];
    double full = highest(&chart, work_ns);
    add_curve(&chart, "all work", work_ns, full);
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        if (timeline->by_function[function->index])
            add_curve(&chart, function->name, timeline->by_function[function->index]->work_ns,
                      full);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(activities); i++)
        add_curve(&chart, activities[i].name, timeline->activities[activities[i].activity], full);
    add_memory_curve(&chart, timeline);
    g_autofree char *from = text_duration((double)timeline_bin_start_ns(timeline, 0));
    g_autofree char *to = text_duration((double)timeline_bin_start_ns(timeline, TIMELINE_BINS));
    add_caption(&chart,
                table_keep(chart.table, "%s%*s", from, (int)(chart.width - strlen(from)), to), "");
    table_note(chart.table, "--from and --to, in seconds, narrow any view to a period.");
}

static void add_main_loop(Report *report, const MainLoop *loop)
{
    Table *table = report_add_table(report, "main_loop", loop_columns, G_N_ELEMENTS(loop_columns));
    table->empty = "No main loop was found.";
    if (!loop)
        return;
    Cell median = cell_number(loop->median_ns);
    median.approximate = loop->sample->len < loop->steps;
    TABLE_ADD_ROW(table, NULL, cell_text(loop->function->name), cell_text(loop->callee->name),
                  cell_number(loop->steps), cell_number(loop->first.duration_ns), median,
                  cell_number(loop->last.duration_ns), cell_number(loop->slowest.duration_ns),
                  cell_number(loop->slowest.number + 1));
}

static void add_steps(Report *report, const MainLoop *loop)
{
    Table *table = report_add_table(report, "steps", step_columns, G_N_ELEMENTS(step_columns));
    for (unsigned i = 0; loop && i < loop->sample->len; i++) {
        LoopStep step = g_array_index(loop->sample, LoopStep, i);
        TABLE_ADD_ROW(table, NULL, cell_number(step.number + 1), cell_number(step.start_ns),
                      cell_number(step.duration_ns));
    }
}

static bool matters_at_some_time(const Timeline *timeline, const Function *function)
{
    static const double LEAST_SHARE = 0.02;
    const FunctionCurves *curves = timeline->by_function[function->index];
    for (unsigned bin = 0; curves && bin < TIMELINE_BINS; bin++) {
        double all_ns = 0;
        for (Activity activity = 0; activity < ACTIVITIES; activity++)
            all_ns += timeline->activities[activity][bin];
        if (curves->work_ns[bin] > all_ns * LEAST_SHARE)
            return true;
    }
    return false;
}

// A chart has room for only the hottest. The page also names those of any period that is chosen.
static GPtrArray *choose_functions(Report *report, bool for_chart, GError **error)
{
    if (report->options->function || !for_chart)
        return report_functions(report, error);
    GPtrArray *ranking = work_ranking(report->work);
    unsigned kept = MIN(ranking->len, CHARTED_FUNCTIONS);
    for (unsigned i = kept; report->options->for_page && i < ranking->len; i++)
        if (matters_at_some_time(analysis_timeline(report->analysis), ranking->pdata[i]))
            ranking->pdata[kept++] = ranking->pdata[i];
    g_ptr_array_set_size(ranking, (int)kept);
    return ranking;
}

bool view_timeline(Report *report, GError **error)
{
    const ReportOptions *options = report->options;
    if (!profile_has_timeline(report->profile)) {
        report_add_table(report, "timeline", function_columns, G_N_ELEMENTS(function_columns));
        if (!options->for_page)
            profile_notice(report->profile,
                           "This run has no time axis; run the program again with this release.");
        return true;
    }
    bool draws =
        options->for_reading && (!options->table || g_str_equal(options->table, "timeline"));
    g_autoptr(GPtrArray) functions = choose_functions(report, draws || options->for_page, error);
    if (!functions)
        return false;
    const Timeline *timeline = analysis_timeline(report->analysis);
    if (draws)
        add_chart(report, timeline, functions);
    else
        add_functions(report, timeline, functions);
    add_main_loop(report, timeline->main_loop);
    if (draws)
        return true;
    add_steps(report, timeline->main_loop);
    add_activities(
        report_add_table(report, "activities", activity_columns, G_N_ELEMENTS(activity_columns)),
        timeline, timeline->activities, cell_missing());
    Table *ranks =
        report_add_table(report, "ranks", activity_columns, G_N_ELEMENTS(activity_columns));
    for (unsigned rank = 0; rank < timeline->ranks; rank++)
        add_activities(ranks, timeline, timeline->by_rank[rank], cell_number(rank));
    return true;
}
