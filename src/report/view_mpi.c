// --view mpi: the MPI calls, summed over callers and ranks.
#include "profile/metrics.h"
#include "report/views.h"

static const Column columns[] = {
    {"function", "function", COLUMN_NAME},        {"calls", "calls", COLUMN_CALLS},
    {"seconds", "time", COLUMN_SECONDS},          {"bytes_sent", "sent", COLUMN_BYTES},
    {"bytes_received", "received", COLUMN_BYTES}, {"percent", "time%", COLUMN_SHARE},
};

// By function index: the cost of all paths, or of those that are `picked` or lie below it.
static Cost *sum_paths(const Profile *profile, const Function *picked)
{
    Cost *costs = g_new0(Cost, profile->functions->len);
    bool *within = g_new0(bool, profile->paths->len);
    for (unsigned i = 1; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        within[i] = !picked || path->function == picked || within[path->parent->index];
        if (within[i])
            cost_add(&costs[path->function->index], &path->cost);
    }
    g_free(within);
    return costs;
}

bool view_mpi(Report *report, GError **error)
{
    const Profile *profile = report->profile;
    const Function *picked;
    if (!report_pick_any_function(report, &picked, error))
        return false;
    const Cost *costs = report_keep(report, sum_paths(profile, picked), g_free);
    Table *table = report_add_table(report, "mpi", columns, G_N_ELEMENTS(columns));
    table->sort = "seconds";
    table->empty = picked ? "That function made no MPI call." : "No MPI call was recorded.";
    for (unsigned i = 0; i < profile->functions->len; i++) {
        const Function *function = profile->functions->pdata[i];
        const Cost *cost = &costs[i];
        if (function->kind == KIND_MPI && (cost->calls || cost->total_ns))
            TABLE_ADD_ROW(table, function, cell_text(function->name), cell_calls_of(cost),
                          cell_number(cost->total_ns),
                          cell_number(metric_value(profile_metric(profile, METRIC_BYTES_OUT),
                                                   OF_FUNCTION, function->index)
                                          .value),
                          cell_number(metric_value(profile_metric(profile, METRIC_BYTES_IN),
                                                   OF_FUNCTION, function->index)
                                          .value),
                          cell_share(cost->total_ns, profile->root->cost.total_ns));
    }
    return true;
}
