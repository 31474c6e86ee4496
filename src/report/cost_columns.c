// The cells and columns for what a function or a call path cost.
#include "analysis/sampling.h"
#include "profile/split.h"
#include "report/columns.h"
#include "report/text.h"

Cell cell_calls_of(const Cost *cost)
{
    return (Cell){.number = cost->calls,
                  .missing = !(cost->flags & COST_COUNTED),
                  .blank = cost->calls == 0 && cost->total_ns > 0,
                  .at_least = cost->flags & COST_CALLS_AT_LEAST,
                  .approximate = cost->flags & COST_CALLS_ESTIMATED};
}

TimeCells time_cells(const Report *report, const Cost *measured, const Cost *work)
{
    const Cost *shown = report->options->for_reading || report->options->for_page ? work : measured;
    return (TimeCells){
        {.number = shown->self_ns,
         .approximate =
             shown->self_ns && sampling_is_rough(measured->self_ns, measured->self_variance)},
        cell_number(shown->total_ns),
        cell_share(work->self_ns, report->work->ns),
        cell_share(work->total_ns, report->work->ns),
    };
}

// As a row beside others, the root stands only for the time outside them.
static TimeCells time_cells_of(const Report *report, const Function *function, Cost measured,
                               Cost work)
{
    if (function->kind == KIND_ROOT)
        measured.total_ns = measured.self_ns;
    return time_cells(report, &measured, &work);
}

TimeCells time_cells_of_function(const Report *report, const Function *function)
{
    return time_cells_of(report, function, function->cost,
                         work_of_function(report->work, function));
}

TimeCells time_cells_of_path(const Report *report, const CallPath *path)
{
    return time_cells_of(report, path->function, path->cost, work_of_path(report->work, path));
}

// What a column's cells are made from.
typedef struct {
    MetricSubject subject; // OF_FUNCTION or OF_PATH
    const Work *work;
    const Metric *metric;
} Source;

static const Cost *cost_of(const void *subject, const Source *source)
{
    return source->subject == OF_PATH ? &((const CallPath *)subject)->cost
                                      : &((const Function *)subject)->cost;
}

static uint32_t index_of(const void *subject, const Source *source)
{
    return source->subject == OF_PATH ? ((const CallPath *)subject)->index
                                      : ((const Function *)subject)->index;
}

static Cell cpu_cell(const void *subject, const void *source)
{
    return cell_number(cost_of(subject, source)->self_cpu_ns);
}

static Cell library_cell(const void *subject, const void *source)
{
    bool of_path = ((const Source *)source)->subject == OF_PATH;
    const Function *function = of_path ? ((const CallPath *)subject)->function : subject;
    return cell_text(function->library);
}

static Cell error_cell(const void *subject, const void *source)
{
    return cell_number(nearest_whole(cost_self_error_ns(cost_of(subject, source))));
}

static Cell apart_cell(const void *subject, const void *data)
{
    const Source *source = data;
    const Work *work = source->work;
    const TimeApart *apart =
        source->subject == OF_PATH ? work->apart_by_path : work->apart_by_function;
    return cell_number(apart[index_of(subject, source)].self_ns);
}

static Cell estimated_cell(const void *subject, const void *source)
{
    return cell_number(cell_calls_of(cost_of(subject, source)).approximate);
}

static Cell metric_cell(const void *subject, const void *data)
{
    const Source *source = data;
    return cell_metric(metric_value(source->metric, source->subject, index_of(subject, source)));
}

ColumnType metric_column_type(const Metric *metric)
{
    if (g_str_equal(metric->unit, "ns"))
        return COLUMN_SECONDS;
    return g_str_equal(metric->unit, "bytes") ? COLUMN_BYTES : COLUMN_COUNT;
}

static void add_column(Report *report, Table *table, Column column, CellMaker *make, Source source)
{
    table_add_column(table, column, make,
                     report_keep(report, g_memdup2(&source, sizeof source), g_free));
}

// The user asked for the events, so text shows them.
static void add_events(Report *report, Table *table, Source source)
{
    unsigned columns = table->columns->len;
    for (unsigned i = 0; i < report->profile->metrics->len; i++) {
        source.metric = report->profile->metrics->pdata[i];
        if (!source.metric->follows_clock)
            continue;
        g_autofree char *printable = text_printable(source.metric->name);
        const char *name = table_keep(table, "%s", printable);
        // "sde:::library::event" would leave no room for the functions.
        const char *scope = g_strrstr(name, "::"), *heading = scope ? scope + strlen("::") : name;
        add_column(report, table, (Column){name, heading, COLUMN_CALLS}, metric_cell, source);
    }
    if (table->columns->len > columns)
        table_note(table, "Events are counted like self time, but those of calls too short to be "
                          "timed (-) are in their caller's.");
}

static void add_other_metrics(Report *report, Table *table, Source source)
{
    for (unsigned i = 0; i < report->profile->metrics->len; i++) {
        source.metric = report->profile->metrics->pdata[i];
        g_autofree char *name = text_printable(source.metric->name);
        ColumnType type = metric_column_type(source.metric);
        Column column = {table_keep(table, "%s%s", name, type == COLUMN_SECONDS ? "_seconds" : ""),
                         NULL, type};
        if (source.metric->of_paths && table_find_column(table, column.name) < 0)
            add_column(report, table, column, metric_cell, source);
    }
}

static void add_measurements(Report *report, Table *table, MetricSubject subject)
{
    static const struct {
        Column column;
        CellMaker *make;
    } costs[] = {
        {{"cpu_seconds", NULL, COLUMN_SECONDS}, cpu_cell},
        {{"library", NULL, COLUMN_TEXT}, library_cell},
        {{"error_seconds", NULL, COLUMN_SECONDS}, error_cell},
        {{"apart_seconds", NULL, COLUMN_SECONDS}, apart_cell},
        {{"calls_estimated", NULL, COLUMN_FLAG}, estimated_cell},
    };
    Source source = {subject, report->work, NULL};
    add_events(report, table, source);
    table_add_mark_columns(table);
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++)
        add_column(report, table, costs[i].column, costs[i].make, source);
    add_other_metrics(report, table, source);
}

void table_add_function_measurements(Report *report, Table *table)
{
    add_measurements(report, table, OF_FUNCTION);
}

void table_add_path_measurements(Report *report, Table *table)
{
    add_measurements(report, table, OF_PATH);
}
