// --view ranks: how evenly the ranks of an MPI job share the work.
#include "report/views.h"

enum { TEXT_RANKS = 8 };

static const Column spread_columns[] = {
    {"function", "function", COLUMN_NAME},
    {"min_seconds", "min", COLUMN_SECONDS},
    {"mean_seconds", "mean", COLUMN_SECONDS},
    {"max_seconds", "max", COLUMN_SECONDS},
    {"slowest_rank", "slowest", COLUMN_ID},
    {"max_over_mean", "max/mean", COLUMN_REAL},
    {"total_min_seconds", NULL, COLUMN_SECONDS},
    {"total_mean_seconds", NULL, COLUMN_SECONDS},
    {"total_max_seconds", NULL, COLUMN_SECONDS},
    {"total_slowest_rank", NULL, COLUMN_ID},
    {"calls", NULL, COLUMN_CALLS},
};

static const Column rank_columns[] = {
    {"rank", "rank", COLUMN_ID},
    {"host", "host", COLUMN_TEXT},
    {"ending", "ending", COLUMN_TEXT},
};

static uint64_t mean_ns(const Spread *spread)
{
    return spread->count ? spread->sum_ns / spread->count : 0;
}

static void add_spread(Table *table, const Function *function)
{
    const Spread *self = &function->self_by_rank;
    const Spread *total = function->kind == KIND_ROOT ? self : &function->total_by_rank;
    uint64_t mean = mean_ns(self);
    TABLE_ADD_ROW(
        table, function, cell_text(function->name), cell_number(self->min_ns), cell_number(mean),
        cell_number(self->max_ns), self->max_ns ? cell_number(self->slowest) : cell_missing(),
        mean ? cell_real((double)self->max_ns / (double)mean) : cell_missing(),
        cell_number(total->min_ns), cell_number(mean_ns(total)), cell_number(total->max_ns),
        total->max_ns ? cell_number(total->slowest) : cell_missing(),
        cell_calls_of(&function->cost));
}

static const char *ending_name(const ProfileProcess *header)
{
    static const char *const names[] = {[ENDING_EXIT] = "exit",
                                        [ENDING_SIGNAL] = "signal",
                                        [ENDING_EXEC] = "exec",
                                        [ENDING_PARTIAL] = "partial"};
    return names[header->ending];
}

static void add_ranks(Report *report)
{
    const Profile *profile = report->profile;
    Table *table = report_add_table(report, "ranks", rank_columns, G_N_ELEMENTS(rank_columns));
    table->title = "Each rank, the busiest first:";
    table->sort = "compute_seconds";
    table->text_limit = TEXT_RANKS;
    TimeSplit *time = NULL;
    int latest = -1;
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        int rank = profile->job_ranks ? process->header.rank : 0;
        if (rank < 0)
            break;
        if (rank != latest) {
            time = report_keep(report, g_new0(TimeSplit, 1), g_free);
            TABLE_ADD_ROW(table, time, cell_number(rank), cell_text(process->host),
                          cell_text(ending_name(&process->header)));
        }
        time_split_add(time, &process->time);
        latest = rank;
    }
    table_add_time_columns(table);
}

bool view_ranks(Report *report, GError **error)
{
    g_autoptr(GPtrArray) functions = report_functions(report, error);
    if (!functions)
        return false;
    Table *table =
        report_add_table(report, "functions", spread_columns, G_N_ELEMENTS(spread_columns));
    table->title = "Self time per rank:";
    table->sort = "max_seconds";
    table->text_limit = VIEW_TEXT_ROWS;
    for (unsigned i = 0; i < functions->len; i++)
        add_spread(table, functions->pdata[i]);
    table_add_function_columns(table, false);
    if (!report->profile->job_ranks)
        table_note(table, "This run is no MPI job, so it is one rank. Try --view threads.");
    add_ranks(report);
    report_add_messages(report);
    return true;
}
