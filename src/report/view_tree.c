// --view tree: every call path, depth first, the costliest child first.
#include "report/views.h"

enum { TEXT_PATHS = 50, WIDTH_FOR_SOURCE = 120 };

static const Column columns[] = {
    {"function", "function", COLUMN_NAME},
    {"calls", "calls", COLUMN_CALLS},
    {"self_seconds", "self", COLUMN_SECONDS},
    {"total_seconds", "total", COLUMN_SECONDS},
    {"total_percent", "total%", COLUMN_SHARE},
    {"depth", NULL, COLUMN_ID},
    {"id", NULL, COLUMN_ID},
    {"parent", NULL, COLUMN_ID},
    {"recursive", NULL, COLUMN_FLAG},
    {"folded", NULL, COLUMN_FLAG},
    {"bytes_out", NULL, COLUMN_BYTES},
    {"bytes_in", NULL, COLUMN_BYTES},
};

// By path index: all paths, or those that lead to `picked` or lie below it.
static bool *choose_paths(const Profile *profile, const Function *picked)
{
    bool *chosen = g_new0(bool, profile->paths->len);
    for (unsigned i = 0; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        chosen[i] = !path->is_empty &&
                    (!picked || path->function == picked || (i && chosen[path->parent->index]));
    }
    for (unsigned i = profile->paths->len; --i > 0;)
        chosen[((const CallPath *)profile->paths->pdata[i])->parent->index] |= chosen[i];
    return chosen;
}

// A recursive call has no time of its own, and matters as much as its caller.
static uint64_t weight(const Work *work, const CallPath *path)
{
    return work_of_path(work, path->recurses_to ? path->parent : path).total_ns;
}

static gint heaviest_first(gconstpointer a, gconstpointer b, gpointer work)
{
    uint64_t one = weight(work, *(CallPath *const *)a);
    uint64_t other = weight(work, *(CallPath *const *)b);
    return (one < other) - (one > other);
}

// Keeps the `limit` heaviest paths, which always form a tree. Returns how many it dropped.
static unsigned drop_lightest(const Work *work, bool *chosen, unsigned limit)
{
    const Profile *profile = work->profile;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (unsigned i = 1; i < profile->paths->len; i++)
        if (chosen[i])
            g_ptr_array_add(paths, profile->paths->pdata[i]);
    if (paths->len <= limit)
        return 0;
    g_ptr_array_sort_with_data(paths, heaviest_first, (void *)work);
    for (unsigned i = limit; i < paths->len; i++)
        chosen[((const CallPath *)paths->pdata[i])->index] = false;
    return paths->len - limit;
}

static Cell bytes_of(const Report *report, const char *metric, const CallPath *path)
{
    return cell_unless_narrowed(
        report, metric_value(profile_metric(report->profile, metric), OF_PATH, path->index).value);
}

static void add_path(const Report *report, Table *table, const CallPath *path)
{
    const Cost *cost = &path->cost;
    const char *name = path->function->name;
    TimeCells time = time_cells_of_path(report, path);
    if (report->options->for_reading && path->recurses_to) {
        name = table_keep(table, "%s [recursive]", name);
        time.self = time.total = time.total_share = cell_missing();
    } else if (report->options->for_reading && cost->flags & COST_FOLDED) {
        name = table_keep(table, "%s [folded]", name);
    }
    Row *row = TABLE_ADD_ROW(
        table, path, cell_text(name), cell_calls_of(cost), time.self, time.total, time.total_share,
        cell_number(path->depth), cell_number(path->index),
        path->parent ? cell_number(path->parent->index) : cell_missing(),
        cell_number(path->recurses_to != NULL), cell_number((cost->flags & COST_FOLDED) != 0),
        bytes_of(report, METRIC_BYTES_OUT, path), bytes_of(report, METRIC_BYTES_IN, path));
    row->indent = path->parent ? path->depth - 1 : 0;
}

bool view_tree(Report *report, GError **error)
{
    const Profile *profile = report->profile;
    const Function *picked;
    if (!report_pick_any_function(report, &picked, error))
        return false;
    Table *table = report_add_table(report, "tree", columns, G_N_ELEMENTS(columns));
    table->text_limit = TEXT_PATHS;
    table->empty = "No function was called or sampled.";

    g_autofree bool *chosen = choose_paths(profile, picked);
    unsigned limit = report_limit(report, table);
    if (limit)
        table->omitted = drop_lightest(report->work, chosen, limit);
    for (const CallPath *path = profile->root->first_child; path;
         path = call_path_next(path, chosen[path->index]))
        if (chosen[path->index])
            add_path(report, table, path);
    if (!picked && report_shows_root(report))
        add_path(report, table, profile->root);
    table_add_path_columns(table, report->options->width >= WIDTH_FOR_SOURCE);
    table_add_path_measurements(report, table);
    return true;
}
