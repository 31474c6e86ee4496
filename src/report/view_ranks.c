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

static void add_imbalance(Table *table, const Balance *balance, const Imbalance *imbalance,
                          const Profile *profile)
{
    Cell slowest[2];
    const Spread *self = &imbalance->self, *total = &imbalance->total, *spreads[] = {self, total};
    for (int i = 0; i < 2; i++) {
        const Thread *lane = spreads[i]->max_ns ? balance->lanes->pdata[spreads[i]->slowest] : NULL;
        slowest[i] = lane ? cell_number(process_rank(profile, lane->process)) : cell_missing();
    }
    uint64_t mean = spread_mean_ns(self);
    Cell ratio = mean ? cell_real((double)self->max_ns / (double)mean) : cell_missing();
    ratio.approximate = imbalance->is_rough;
    TABLE_ADD_ROW(table, imbalance->function, cell_text(imbalance->function->name),
                  cell_number(self->min_ns), cell_number(mean), cell_number(self->max_ns),
                  slowest[0], ratio, cell_number(total->min_ns), cell_number(spread_mean_ns(total)),
                  cell_number(total->max_ns), slowest[1],
                  cell_calls_of(&imbalance->function->cost));
}

static Cell excess_cell(const void *function, const void *balance)
{
    const Imbalance *imbalance =
        &((const Balance *)balance)->by_function[((const Function *)function)->index];
    return (Cell){.number = imbalance->excess_ns, .approximate = imbalance->is_rough};
}

static Cell rough_cell(const void *function, const void *balance)
{
    return cell_number(excess_cell(function, balance).approximate);
}

static Cell place_cell(const void *function, const void *balance)
{
    return cell_number(
        ((const Balance *)balance)->by_function[((const Function *)function)->index].place);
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
        int rank = process_rank(profile, process);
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
    table_add_time_columns(report, table);
}

bool view_ranks(Report *report, GError **error)
{
    g_autoptr(GPtrArray) functions = report_functions(report, error);
    if (!functions)
        return false;
    Table *table =
        report_add_table(report, "functions", spread_columns, G_N_ELEMENTS(spread_columns));
    table->title = "Self time per rank, the worst imbalance first:";
    table->sort = "place";
    table->text_limit = VIEW_TEXT_ROWS;
    const Balance *balance = analysis_balance(report->analysis, LANES_RANKS);
    bool some_rough = false;
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        some_rough |= balance->by_function[function->index].is_rough;
        add_imbalance(table, balance, &balance->by_function[function->index], report->profile);
    }
    table_add_function_columns(table, false);
    table_add_mark_columns(table);
    table_add_column(table, (Column){"excess_seconds", NULL, COLUMN_SECONDS}, excess_cell, balance);
    table_add_column(table, (Column){"excess_is_rough", NULL, COLUMN_FLAG}, rough_cell, balance);
    table_add_column(table, (Column){"place", NULL, COLUMN_ID}, place_cell, balance);
    if (some_rough)
        table_note(table, "~ Sampling alone could cause the difference.");
    if (!report->profile->job_ranks)
        table_note(table, "This run is no MPI job, so it is one rank. Try --view threads.");
    add_ranks(report);
    report_add_messages(report);
    return true;
}
