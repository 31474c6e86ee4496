// --view functions: the flat profile.
#include "report/views.h"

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
    uint64_t whole_ns = report->profile->root->cost.total_ns;
    Table *table = report_add_table(report, "functions", columns, G_N_ELEMENTS(columns));
    table->sort = "self_seconds";
    table->text_limit = VIEW_TEXT_ROWS;
    table->empty = "No instrumented function was called.";
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        const Cost *cost = &function->cost;
        uint64_t total_ns = function->kind == KIND_ROOT ? cost->self_ns : cost->total_ns;
        TABLE_ADD_ROW(table, function, cell_text(function->name), cell_calls_of(cost),
                      cell_self_of(cost), cell_number(total_ns),
                      cell_share(cost->self_ns, whole_ns), cell_share(total_ns, whole_ns));
    }
    table_add_function_columns(table, true);
    table_add_function_counters(report, table);
    return true;
}
