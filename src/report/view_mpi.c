// --view mpi: the MPI calls, summed over callers and ranks, and the sizes of their messages.
#include "analysis/mpi/sizes.h"
#include "analysis/places.h"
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

static const Column size_columns[] = {
    {"function", "function", COLUMN_NAME}, {"least_bytes", "from", COLUMN_BYTES},
    {"most_bytes", "to", COLUMN_BYTES},    {"messages", "messages", COLUMN_COUNT},
    {"bytes", "bytes", COLUMN_BYTES},
};

static gint by_function_and_size(gconstpointer a, gconstpointer b)
{
    const MessageSizes *one = a, *other = b;
    if (one->path->function != other->path->function)
        return (int)(one->path->function->index - other->path->function->index);
    return (one->least_bytes > other->least_bytes) - (one->least_bytes < other->least_bytes);
}

static void add_sizes(Report *report, const Function *picked)
{
    enum { TEXT_CLASSES = 12 };
    Table *table = report_add_table(report, "sizes", size_columns, G_N_ELEMENTS(size_columns));
    table->title = "Messages by size:";
    table->sort = "messages";
    table->text_limit = TEXT_CLASSES;
    table->empty = "No sizes of messages were recorded.";
    g_autoptr(GArray) all = message_sizes_find(report->profile);
    g_array_sort(all, by_function_and_size);
    uint64_t messages = 0, bytes = 0;
    for (unsigned i = 0; i < all->len; i++) {
        const MessageSizes *sizes = &g_array_index(all, MessageSizes, i);
        if (path_is_within(sizes->path, picked)) {
            messages += sizes->messages;
            bytes += sizes->bytes;
        }
        if (!messages || (i + 1 < all->len && by_function_and_size(sizes, sizes + 1) == 0))
            continue;
        TABLE_ADD_ROW(table, NULL, cell_text(sizes->path->function->name),
                      cell_number(sizes->least_bytes), cell_number(sizes->most_bytes),
                      cell_number(messages), cell_number(bytes));
        messages = bytes = 0;
    }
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
                          cell_number(cost->total_ns),
                          cell_unless_narrowed(report, sums[i].bytes_out),
                          cell_unless_narrowed(report, sums[i].bytes_in),
                          function_starts_or_ends_mpi(function) && report->work->mpi_setup_ns
                              ? cell_missing()
                              : cell_share(cost->total_ns, report->work->ns));
    }
    add_sizes(report, picked);
    return true;
}
