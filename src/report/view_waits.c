// --view waits: for each place that waits, how long, and for which function.
#include "analysis/places.h"
#include "report/views.h"

static const Column columns[] = {
    {"function", "in", COLUMN_NAME},
    {"call", "call", COLUMN_WHOLE},
    {"seconds", "waiting", COLUMN_SECONDS},
    {"cause", "for", COLUMN_NAME},
    {"percent", "time%", COLUMN_SHARE},
    {"waiting_rank", "rank", COLUMN_ID},
    {"late_rank", "late", COLUMN_ID},
    {"late_thread", NULL, COLUMN_ID},
    {"lock", NULL, COLUMN_NAME},
};

static Cell cell_rank(int rank)
{
    return rank < 0 ? cell_missing() : cell_number((uint64_t)rank);
}

static const Function *cause_of(const MpiWait *wait)
{
    return wait->cause ? wait->cause->function : NULL;
}

// The user's function that made the call, perhaps through a library.
static const Function *waiter_of(const MpiWait *wait)
{
    return (path_of_user(wait->path) ?: wait->path->parent)->function;
}

static guint hash_row(gconstpointer data)
{
    const MpiWait *wait = data;
    return wait->path->function->index * 31 + waiter_of(wait)->index;
}

static gboolean same_row(gconstpointer a, gconstpointer b)
{
    const MpiWait *one = a, *other = b;
    return one->path->function == other->path->function && waiter_of(one) == waiter_of(other) &&
           cause_of(one) == cause_of(other);
}

// A row's ranks are those of its longest wait, which comes first.
static void add_mpi_waits(Report *report, Table *table, const Function *picked)
{
    const MpiWaits *found = analysis_mpi_waits(report->analysis);
    g_autoptr(GHashTable) set = g_hash_table_new(hash_row, same_row);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < found->waits->len; i++) {
        const MpiWait *wait = &g_array_index(found->waits, MpiWait, i);
        MpiWait *row = g_hash_table_lookup(set, wait);
        if (!path_is_within(wait->path, picked))
            continue;
        if (row) {
            row->ns += wait->ns;
        } else {
            g_ptr_array_add(rows, row = g_memdup2(wait, sizeof *wait));
            g_hash_table_add(set, row);
        }
    }
    for (unsigned i = 0; i < rows->len; i++) {
        const MpiWait *row = rows->pdata[i];
        TABLE_ADD_ROW(table, NULL, cell_text(waiter_of(row)->name),
                      cell_text(row->path->function->name), cell_number(row->ns),
                      cell_text(row->cause ? cause_of(row)->name : NULL),
                      cell_share(row->ns, report->work->ns), cell_rank(row->waiting_rank),
                      cell_rank(row->late_rank), cell_missing(), cell_missing());
    }
    if (rows->len)
        table_note(table, "An MPI call's waiting is an estimate: its time beyond what the quickest "
                          "calls of its size take. Rank is the one that waited most, and late "
                          "the one that it waited for.");
    else if (report->profile->job_ranks > 1 && !found->is_known)
        table->empty = "This run has no record of waiting in MPI. If release 0.1 made it, rebuild "
                       "the program and run it again.";
}

bool view_waits(Report *report, GError **error)
{
    const Function *picked;
    if (!report_pick_any_function(report, &picked, error))
        return false;
    Table *table = report_add_table(report, "waits", columns, G_N_ELEMENTS(columns));
    table->sort = "seconds";
    table->text_limit = VIEW_TEXT_ROWS;
    table->empty = "Nothing waited for another rank, an OpenMP team or a lock.";
    add_mpi_waits(report, table, picked);
    if (!table->rows->len) {
        table_hide_column(table, "waiting_rank");
        table_hide_column(table, "late_rank");
    }
    report_add_thread_waits(report, table, picked);
    return true;
}
