// --view callers: who calls the function that --function names, and whom it calls.
#include "report/views.h"

// The calls between the picked function and one other.
typedef struct {
    const Function *other;
    Cost cost;
    bool only_recursive;
} Edge;

static const Column columns[] = {
    {"function", "function", COLUMN_NAME},     {"calls", "calls", COLUMN_CALLS},
    {"self_seconds", "self", COLUMN_SECONDS},  {"total_seconds", "total", COLUMN_SECONDS},
    {"total_percent", "total%", COLUMN_SHARE}, {"relation", NULL, COLUMN_TEXT},
    {"recursive", NULL, COLUMN_FLAG},
};

static void add_to_edge(Edge *edges, const Function *other, const CallPath *call)
{
    Edge *edge = &edges[other->index];
    edge->only_recursive = call->recurses_to && (!edge->other || edge->only_recursive);
    edge->other = other;
    cost_add(&edge->cost, &call->cost);
}

static Table *add_table(Report *report, const char *name, const char *title)
{
    Table *table = report_add_table(report, name, columns, G_N_ELEMENTS(columns));
    table->title = title;
    table->sort = "total_seconds";
    table->text_limit = VIEW_TEXT_ROWS;
    table->empty = "None.";
    table_add_function_columns(table, true);
    // A count here is of one caller's calls, and the inlining may have been elsewhere.
    if (title)
        table->also_inlined = NULL;
    return table;
}

static void add_edge(const Report *report, Table *table, const Edge *edge, const char *relation)
{
    const Cost *cost = &edge->cost;
    const char *name = edge->other->name;
    Cell self = cell_self_of(cost), total = cell_number(cost->total_ns);
    Cell share = cell_share(cost->total_ns, report->profile->root->cost.total_ns);
    if (edge->only_recursive && report->options->for_reading) {
        name = table_keep(table, "%s [recursive]", name);
        self = total = share = cell_missing();
    }
    TABLE_ADD_ROW(table, edge->other, cell_text(name), cell_calls_of(cost), self, total, share,
                  cell_text(relation), cell_number(edge->only_recursive));
}

static void add_edges(const Report *report, Table *table, const Edge *edges, const char *relation)
{
    for (unsigned i = 0; i < report->profile->functions->len; i++)
        if (edges[i].other)
            add_edge(report, table, &edges[i], relation);
}

bool view_callers(Report *report, GError **error)
{
    const Profile *profile = report->profile;
    const Function *picked = report_pick_function(report, error);
    if (!picked)
        return false;
    g_autofree Edge *callers = g_new0(Edge, profile->functions->len);
    g_autofree Edge *callees = g_new0(Edge, profile->functions->len);
    for (unsigned i = 1; i < profile->paths->len; i++) {
        const CallPath *call = profile->paths->pdata[i];
        if (call->function == picked)
            add_to_edge(callers, call->parent->function, call);
        if (call->parent->function == picked)
            add_to_edge(callees, call->function, call);
    }

    // A program gets one table, so that CSV has it all; a reader gets three, with titles.
    bool apart = report->options->for_reading;
    Table *table = add_table(report, apart ? "function" : "callers", NULL);
    add_edge(report, table, &(Edge){picked, picked->cost, false}, "self");
    if (apart && strchr(picked->name, '<'))
        table_note(table, "In full: %s", picked->name);
    if (apart)
        table = add_table(report, "callers", "Its calls and time, by caller:");
    add_edges(report, table, callers, "caller");
    if (apart)
        table = add_table(report, "callees", "What it calls:");
    add_edges(report, table, callees, "callee");
    return true;
}
