// --view mpi: the MPI calls, summed over callers and ranks.
#include "profile/metrics.h"
#include "report/views.h"

static const Column columns[] = {
    {"function", "function", COLUMN_NAME},        {"calls", "calls", COLUMN_CALLS},
    {"seconds", "time", COLUMN_SECONDS},          {"bytes_sent", "sent", COLUMN_BYTES},
    {"bytes_received", "received", COLUMN_BYTES}, {"percent", "time%", COLUMN_SHARE},
};

typedef struct {
    Cost cost;
    uint64_t bytes_out;
    uint64_t bytes_in;
} Traffic;

// By function index: the cost of all paths, or of those that are `picked` or lie below it.
static Traffic *sum_paths(const Profile *profile, const Function *picked)
{
    const Metric *out = profile_metric(profile, METRIC_BYTES_OUT);
    const Metric *in = profile_metric(profile, METRIC_BYTES_IN);
    Traffic *sums = g_new0(Traffic, profile->functions->len);
    bool *within = g_new0(bool, profile->paths->len);
    for (unsigned i = 1; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        within[i] = !picked || path->function == picked || within[path->parent->index];
        if (!within[i])
            continue;
        Traffic *sum = &sums[path->function->index];
        cost_add(&sum->cost, &path->cost);
        sum->bytes_out += metric_value(out, OF_PATH, i).value;
        sum->bytes_in += metric_value(in, OF_PATH, i).value;
    }
    g_free(within);
    return sums;
}

bool view_mpi(Report *report, GError **error)
{
    const Profile *profile = report->profile;
    const Function *picked;
    if (!report_pick_any_function(report, &picked, error))
        return false;
    const Traffic *sums = report_keep(report, sum_paths(profile, picked), g_free);
    Table *table = report_add_table(report, "mpi", columns, G_N_ELEMENTS(columns));
    table->sort = "seconds";
    table->empty = picked ? "That function made no MPI call." : "No MPI call was recorded.";
    for (unsigned i = 0; i < profile->functions->len; i++) {
        const Function *function = profile->functions->pdata[i];
        const Cost *cost = &sums[i].cost;
        if (function->kind == KIND_MPI && (cost->calls || cost->total_ns))
            TABLE_ADD_ROW(table, function, cell_text(function->name), cell_calls_of(cost),
                          cell_number(cost->total_ns), cell_number(sums[i].bytes_out),
                          cell_number(sums[i].bytes_in),
                          function_starts_or_ends_mpi(function) && report->work->mpi_setup_ns
                              ? cell_missing()
                              : cell_share(cost->total_ns, report->work->ns));
    }
    return true;
}
