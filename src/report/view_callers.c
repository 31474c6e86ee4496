// --view callers: who calls the function that --function names, and whom it calls.
#include "analysis/call_graph.h"
#include "report/views.h"

static const Column columns[] = {
    {"function", "function", COLUMN_NAME},     {"calls", "calls", COLUMN_CALLS},
    {"self_seconds", "self", COLUMN_SECONDS},  {"total_seconds", "total", COLUMN_SECONDS},
    {"total_percent", "total%", COLUMN_SHARE}, {"relation", NULL, COLUMN_TEXT},
    {"recursive", NULL, COLUMN_FLAG},
};

static Table *add_table(Report *report, const char *name, const char *title)
{
    Table *table = report_add_table(report, name, columns, G_N_ELEMENTS(columns));
    table->title = title;
    table->sort = "total_percent";
    table->text_limit = VIEW_TEXT_ROWS;
    table->empty = "None.";
    table_add_function_columns(table, true);
    // A count here is of one caller's calls, and the inlining may have been elsewhere.
    if (title)
        table->also_inlined = NULL;
    return table;
}

static void add_edge(const Report *report, Table *table, const CallEdge *edge,
                     const Function *other, const char *relation)
{
    const char *name = other->name;
    TimeCells time = time_cells(report, &edge->cost, &edge->work);
    if (edge->only_recursive && report->options->for_reading) {
        name = table_keep(table, "%s [recursive]", name);
        time.self = time.total = time.total_share = cell_missing();
    }
    TABLE_ADD_ROW(table, other, cell_text(name), cell_calls_of(&edge->cost), time.self, time.total,
                  time.total_share, cell_text(relation), cell_number(edge->only_recursive));
}

bool view_callers(Report *report, GError **error)
{
    const Function *picked = report_pick_function(report, error);
    if (!picked)
        return false;
    g_autoptr(GPtrArray) edges = call_graph_edges(report->work, picked);

    // A program gets one table, so that CSV has it all; a reader gets three, with titles.
    bool apart = report->options->for_reading;
    Table *table = add_table(report, apart ? "function" : "callers", NULL);
    add_edge(report, table,
             &(CallEdge){.cost = picked->cost, .work = work_of_function(report->work, picked)},
             picked, "self");
    if (apart && strchr(picked->name, '<'))
        table_note(table, "In full: %s", picked->name);
    if (apart)
        table = add_table(report, "callers", "Its calls and time, by caller:");
    for (unsigned i = 0; i < edges->len; i++) {
        const CallEdge *edge = edges->pdata[i];
        if (edge->callee == picked)
            add_edge(report, table, edge, edge->caller, "caller");
    }
    if (apart)
        table = add_table(report, "callees", "What it calls:");
    for (unsigned i = 0; i < edges->len; i++) {
        const CallEdge *edge = edges->pdata[i];
        if (edge->caller == picked)
            add_edge(report, table, edge, edge->callee, "callee");
    }
    return true;
}
