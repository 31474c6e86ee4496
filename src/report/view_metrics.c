// --view metrics: whatever the run measured by call path beside time and calls, by its name.
#include "report/text.h"
#include "report/views.h"

enum { TEXT_ROWS = 8 };

static void add_table(Report *report, const char *name, const Metric *metric,
                      const GPtrArray *functions)
{
    const Column columns[] = {
        {"function", "function", COLUMN_NAME},
        {"value", "value", metric ? metric_column_type(metric) : COLUMN_COUNT},
        {"percent", metric && !metric->is_maximum ? "share" : NULL, COLUMN_SHARE},
    };
    Table *table = report_add_table(report, name, columns, G_N_ELEMENTS(columns));
    table->sort = "value";
    table->text_limit = TEXT_ROWS;
    table->title = metric ? name : NULL;
    table->empty = metric ? "None." : "Only time and calls were measured.";
    uint64_t sum = 0;
    for (unsigned i = 0; i < report->profile->functions->len; i++)
        sum += metric_value(metric, OF_FUNCTION, i).value;
    for (unsigned i = 0; metric && i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        MetricValue value = metric_value(metric, OF_FUNCTION, function->index);
        if (value.value)
            TABLE_ADD_ROW(table, function, cell_text(function->name), cell_metric(value),
                          metric->is_maximum ? cell_missing() : cell_share(value.value, sum));
    }
    table_add_function_columns(table, true);
}

bool view_metrics(Report *report, GError **error)
{
    g_autoptr(GPtrArray) functions = report_functions(report, error);
    if (!functions)
        return false;
    for (unsigned i = 0; i < report->profile->metrics->len; i++) {
        const Metric *metric = report->profile->metrics->pdata[i];
        // The views of MPI and files have the bytes.
        bool has_view = g_str_equal(metric->name, METRIC_BYTES_IN) ||
                        g_str_equal(metric->name, METRIC_BYTES_OUT);
        if (metric->of_paths && !has_view)
            add_table(report, report_keep(report, text_printable(metric->name), g_free), metric,
                      functions);
    }
    if (report->tables->len == 0)
        add_table(report, "metrics", NULL, functions);
    return true;
}
