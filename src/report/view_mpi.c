// --view mpi: the MPI calls, summed over callers and ranks.
#include "report/views.h"

static const struct column columns[] = {
    {"function", "function", COLUMN_NAME},        {"calls", "calls", COLUMN_CALLS},
    {"seconds", "time", COLUMN_SECONDS},          {"bytes_sent", "sent", COLUMN_BYTES},
    {"bytes_received", "received", COLUMN_BYTES}, {"percent", "time%", COLUMN_SHARE},
};

bool view_mpi(struct report *report, GError **error)
{
    g_autoptr(GPtrArray) functions = report_functions(report, error);
    if (!functions)
        return false;
    struct table *table = report_add_table(report, "mpi", columns, G_N_ELEMENTS(columns));
    table->sort = "seconds";
    table->empty = "No MPI call was recorded.";
    for (unsigned i = 0; i < functions->len; i++) {
        const struct function *function = functions->pdata[i];
        const struct cost *cost = &function->cost;
        if (function->kind == NODE_MPI)
            TABLE_ADD_ROW(table, function, cell_text(function->name), cell_calls_of(cost),
                          cell_number(cost->total_ns), cell_number(cost->bytes_out),
                          cell_number(cost->bytes_in),
                          cell_share(cost->total_ns, report->profile->root->cost.total_ns));
    }
    return true;
}
