// --view scaling: speed-up over several runs, what stops it, and how each function grows.
#include "analysis/scaling.h"
#include "common/error.h"
#include "profile/split.h"
#include "report/text.h"
#include "report/views.h"

#include <math.h>

enum { TEXT_ROWS = 10, NAME_WIDTH = 40 };
// Without --at, predictions are for this many times the largest size.
enum { USUAL_REACH = 4 };
// A fit with a greater error is marked.
enum { GOOD_FIT_PERCENT = 15 };

static const Column run_columns[] = {
    {"run", "run", COLUMN_PATH},          {"ranks", "ranks", COLUMN_COUNT},
    {"threads", "threads", COLUMN_COUNT}, {"wall_seconds", "wall", COLUMN_SECONDS},
    {"speedup", "speed-up", COLUMN_REAL}, {"efficiency", "efficiency", COLUMN_REAL},
    {"label", "label", COLUMN_TEXT},      {"repeats", NULL, COLUMN_COUNT},
};

static const Column straggler_columns[] = {
    {"function", "function", COLUMN_NAME},     {"first_seconds", "before", COLUMN_SECONDS},
    {"last_seconds", "after", COLUMN_SECONDS}, {"lost_seconds", "lost", COLUMN_SECONDS},
    {"lost_percent", "wall%", COLUMN_SHARE},
};

static void add_runs(Report *report, const Scaling *scaling)
{
    Table *table = report_add_table(report, "runs", run_columns, G_N_ELEMENTS(run_columns));
    bool labelled = false;
    for (unsigned i = 0; i < scaling->runs->len; i++) {
        const ScalingRun *run = &g_array_index(scaling->runs, ScalingRun, i);
        const Profile *profile = run->repeats->analysis->profile;
        labelled |= profile->label != NULL;
        TABLE_ADD_ROW(table, run, cell_text(run->repeats->analysis->name),
                      cell_number(MAX(profile->job_ranks, 1)), cell_number(run->repeats->threads),
                      cell_number(nearest_whole(run->wall_ns)), cell_real(run->speedup),
                      isnan(run->efficiency) ? cell_missing() : cell_real(run->efficiency),
                      cell_text(profile->label), cell_number(run->repeats->count));
    }
    if (labelled)
        table_make_optional(table, "run");
    else
        table_hide_column(table, "label");
    if (scaling->runs->len == 1)
        table_note(table, "Name several runs to compare, as in: prof-report --view scaling RUN...");
}

static void add_stragglers(Report *report, const Scaling *scaling)
{
    const ScalingRun *first, *last;
    g_autoptr(GArray) stragglers = scaling_stragglers(scaling, &first, &last);
    if (first->repeats->threads == last->repeats->threads && report->options->for_reading)
        return;
    Table *table =
        report_add_table(report, "functions", straggler_columns, G_N_ELEMENTS(straggler_columns));
    table->title = table_keep(
        table, "What stops scaling from %u to %u threads, by the slowest one's self time:",
        first->repeats->threads, last->repeats->threads);
    table->sort = "lost_seconds";
    table->text_limit = TEXT_ROWS;
    table->empty = "Nothing.";
    for (unsigned i = 0; i < stragglers->len; i++) {
        const Straggler *straggler = &g_array_index(stragglers, Straggler, i);
        TABLE_ADD_ROW(table, NULL, cell_text(straggler->name),
                      cell_number(nearest_whole(straggler->first_ns)),
                      cell_number(nearest_whole(straggler->last_ns)),
                      cell_number(nearest_whole(straggler->lost_ns)),
                      cell_share(nearest_whole(straggler->lost_ns), nearest_whole(last->wall_ns)));
    }
}

static Cell cell_prediction(double value, bool is_rough)
{
    return (Cell){.number = (uint64_t)fmin(round(value), (double)INT64_MAX / 2),
                  .approximate = is_rough};
}

static void add_growths(Report *report, const Scaling *scaling, const char *parameter, double size,
                        Figure figure)
{
    bool of_time = figure == FIGURE_SELF;
    ColumnType type = of_time ? COLUMN_SECONDS : COLUMN_COUNT;
    const Column columns[] = {
        {"function", "function", COLUMN_NAME},
        {"growth", "grows as", COLUMN_WHOLE},
        {of_time ? "largest_seconds" : "largest_calls", "largest", type},
        {of_time ? "predicted_seconds" : "predicted_calls", "predicted", type},
        {"predicted_percent", "share", COLUMN_SHARE},
        {"error_percent", "error%", COLUMN_REAL},
        {"r_squared", NULL, COLUMN_REAL},
    };
    g_autoptr(GArray) fits = scaling_growths(scaling, parameter, figure, size);
    Table *table = report_add_table(report, of_time ? "growth" : "call_growth", columns,
                                    G_N_ELEMENTS(columns));
    table->title = table_keep(table, "%s at the largest size, and predicted for %s=%g:",
                              of_time ? "Self time" : "Calls", parameter, size);
    table->sort = "predicted_percent";
    table->text_limit = TEXT_ROWS;
    table->empty = "None.";
    double sum = 0;
    for (unsigned i = 0; i < fits->len; i++)
        sum += g_array_index(fits, FunctionGrowth, i).predicted;
    for (unsigned i = 0; i < fits->len; i++) {
        const FunctionGrowth *fit = &g_array_index(fits, FunctionGrowth, i);
        const char *model = report_keep(report, growth_text(&fit->growth, parameter), g_free);
        double percent = sum > 0 && isfinite(sum) ? 100 * fit->predicted / sum : 0;
        TABLE_ADD_ROW(table, NULL, cell_text(fit->name), cell_text(model),
                      cell_prediction(fit->at_largest, false),
                      cell_prediction(fit->predicted, fit->growth.error_percent > GOOD_FIT_PERCENT),
                      cell_real(percent), cell_real(fit->growth.error_percent),
                      cell_real(fit->growth.r_squared));
        g_autofree char *name = text_fit_name(fit->name, NAME_WIDTH);
        if (of_time && i == 0)
            table_note(table,
                       "At %s=%g, %s will take the most time: %.0f%%. Its fit, %s, misses the "
                       "measured sizes by %.0f%% on average.",
                       parameter, size, name, percent, model, fit->growth.error_percent);
    }
}

// Finds what to fit over: the parameter that --at names, or else the one with the most sizes.
static bool choose_size(const Scaling *scaling, const char *at, const char **parameter,
                        double *size, GError **error)
{
    const char *equals = at ? strchr(at, '=') : NULL;
    g_autofree char *wanted = equals ? g_strndup(at, equals - at) : NULL;
    unsigned most = GROWTH_FEWEST_SIZES - 1;
    for (unsigned i = 0; i < scaling->parameters->len; i++) {
        const char *name = scaling->parameters->pdata[i];
        if ((!wanted || g_str_equal(wanted, name)) && scaling_count_sizes(scaling, name) > most) {
            *parameter = name;
            most = scaling_count_sizes(scaling, name);
        }
    }
    for (unsigned i = 0; *parameter && i < scaling->runs->len; i++)
        *size = fmax(*size,
                     USUAL_REACH * scaling_parameter(&g_array_index(scaling->runs, ScalingRun, i),
                                                     *parameter));
    if (!at)
        return true;
    char *end;
    *size = g_ascii_strtod(equals ? equals + 1 : at, &end);
    if (*end || !(*size > 0 && isfinite(*size)))
        return error_set(error, "--at needs a size such as n=5000 or ranks=64, not \"%s\"", at);
    return *parameter ||
           error_set(error,
                     "--at needs runs with %d or more different values of %s; record them "
                     "with prof-run --label %s=NUMBER",
                     GROWTH_FEWEST_SIZES, wanted ?: "a size", wanted ?: "n");
}

bool view_scaling(Report *report, GError **error)
{
    if (report->options->function)
        return error_set(error, "the scaling view is of whole runs: leave out --function");
    Scaling *scaling = report_keep(report, scaling_new(report->runs), (GDestroyNotify)scaling_free);
    const char *parameter = NULL;
    double size = 0;
    if (!choose_size(scaling, report->options->at, &parameter, &size, error))
        return false;
    add_runs(report, scaling);
    add_stragglers(report, scaling);
    if (parameter) {
        add_growths(report, scaling, parameter, size, FIGURE_SELF);
        add_growths(report, scaling, parameter, size, FIGURE_CALLS);
    }
    return true;
}
