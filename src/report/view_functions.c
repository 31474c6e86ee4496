// --view functions: the flat profile.
#include "report/views.h"

enum { TOP_FINDINGS = 3 };

static const Column columns[] = {
    {"function", "function", COLUMN_NAME},    {"calls", "calls", COLUMN_CALLS},
    {"self_seconds", "self", COLUMN_SECONDS}, {"total_seconds", "total", COLUMN_SECONDS},
    {"self_percent", "self%", COLUMN_SHARE},  {"total_percent", NULL, COLUMN_SHARE},
};

bool view_functions(Report *report, GError **error)
{
    g_autoptr(GPtrArray) functions = report_functions(report, error);
    if (!functions)
        return false;
    // This orders those that have no time of their own.
    FUNCTIONS_SORT(functions, total_ns);
    Table *table = report_add_table(report, "functions", columns, G_N_ELEMENTS(columns));
    if (report->options->for_reading && !report->options->function)
        report->listed_findings = TOP_FINDINGS;
    table->sort = "self_percent";
    table->text_limit = VIEW_TEXT_ROWS;
    table->empty = "No function was called or sampled.";
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        TimeCells time = time_cells_of_function(report, function);
        TABLE_ADD_ROW(table, function, cell_text(function->name), cell_calls_of(&function->cost),
                      time.self, time.total, time.self_share, time.total_share);
    }
    table_add_function_columns(table, true);
    table_add_function_measurements(report, table);
    return true;
}
