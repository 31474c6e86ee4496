// --view efficiency: how much of the processors' time is useful, and where the rest is lost.
#include "report/text.h"
#include "report/views.h"

#include <math.h>

static const Column columns[] = {
    {"metric", "efficiency", COLUMN_WHOLE},
    {"value", "value", COLUMN_REAL},
    {"meaning", "what is lost", COLUMN_TEXT},
};

static void add_factor(Table *table, unsigned depth, const char *name, double value,
                       const char *loss)
{
    TABLE_ADD_ROW(table, NULL, cell_text(name), isnan(value) ? cell_missing() : cell_real(value),
                  cell_text(loss))
        ->indent = depth;
}

// With threads, the plain names are those of ranks and threads together.
static void add_mpi_factors(Table *table, const MpiEfficiency *mpi, bool is_hybrid)
{
    add_factor(table, 0, is_hybrid ? "mpi_parallel" : "parallel", mpi->parallel,
               "all of the below");
    add_factor(table, 1, is_hybrid ? "mpi_load_balance" : "load_balance", mpi->load_balance,
               "some ranks have more work");
    add_factor(table, 1, is_hybrid ? "mpi_communication" : "communication", mpi->communication,
               "even the busiest rank is in MPI");
    if (!mpi->has_split)
        return;
    add_factor(table, 2, "serialisation", mpi->serialisation, "ranks take turns");
    add_factor(table, 2, "transfer", mpi->transfer, "messages take time");
}

static void add_threaded_factors(Table *table, const Efficiency *all)
{
    add_factor(table, 0, "parallel", all->parallel,
               all->has_mpi ? "MPI's and OpenMP's losses" : "all of the below");
    add_factor(table, 1, "load_balance", all->load_balance, "some threads have less work");
    add_factor(table, 1, "communication", all->communication, "even the busiest thread waits");
    if (all->has_mpi)
        add_mpi_factors(table, &all->mpi, true);
    add_factor(table, 0, "openmp_parallel", all->openmp.parallel, "all of the below");
    add_factor(table, 1, "openmp_serial", all->openmp.serial, "threads idle outside regions");
    add_factor(table, 1, "openmp_load_balance", all->openmp.load_balance,
               "threads wait at barriers for the busiest");
    add_factor(table, 1, "openmp_scheduling", all->openmp.scheduling,
               "forks, joins, tasks and locks take time");
}

bool view_efficiency(Report *report, GError **error)
{
    static const double NOTABLE = 0.02;
    const Function *phase;
    if (!report_pick_any_function(report, &phase, error))
        return false;
    Table *table = report_add_table(report, "efficiency", columns, G_N_ELEMENTS(columns));
    table->empty = "This run has neither MPI ranks nor OpenMP teams.";
    Efficiency all = analysis_efficiency(report->analysis, phase);
    MpiEfficiency mpi = all.mpi;
    if (all.has_openmp)
        add_threaded_factors(table, &all);
    else if (all.has_mpi)
        add_mpi_factors(table, &mpi, false);
    else
        return true;

    g_autofree char *span = text_duration((double)mpi.span_ns);
    const char *scope =
        all.has_mpi ? table_keep(table, "Of %s %s%s. ", span,
                                 phase                       ? "in "
                                 : report->profile->narrowed ? "within the period"
                                                             : "between MPI's start and end",
                                 phase ? phase->name : "")
                    : "";
    table_note(table,
               "%sEach figure is the product of those beneath it; 1 is ideal, and one "
               "below 0.8 deserves attention. --view waits tells who waits for what.",
               scope);
    if (mpi.total_balance > mpi.load_balance + NOTABLE)
        table_note(table,
                   "The imbalance moves from step to step: by the ranks' totals alone, the load "
                   "balance would be %.2f.",
                   mpi.total_balance);
    return true;
}
