// --view efficiency: how much of the processors' time is useful, and where the rest is lost.
#include "report/text.h"
#include "report/views.h"

static const Column columns[] = {
    {"metric", "efficiency", COLUMN_WHOLE},
    {"value", "value", COLUMN_REAL},
    {"meaning", "what is lost", COLUMN_TEXT},
};

static void add_factor(Table *table, unsigned depth, const char *name, double value,
                       const char *loss)
{
    TABLE_ADD_ROW(table, NULL, cell_text(name), cell_real(value), cell_text(loss))->indent = depth;
}

static void add_mpi_factors(Table *table, const MpiEfficiency *mpi)
{
    add_factor(table, 1, "load_balance", mpi->load_balance, "some ranks have more work");
    add_factor(table, 1, "communication", mpi->communication, "even the busiest rank is in MPI");
    if (!mpi->has_split)
        return;
    add_factor(table, 2, "serialisation", mpi->serialisation, "ranks take turns");
    add_factor(table, 2, "transfer", mpi->transfer, "messages take time");
}

bool view_efficiency(Report *report, GError **error)
{
    static const double NOTABLE = 0.02;
    const Function *phase;
    if (!report_pick_any_function(report, &phase, error))
        return false;
    Table *table = report_add_table(report, "efficiency", columns, G_N_ELEMENTS(columns));
    table->empty = "This run is not parallel.";
    MpiEfficiency mpi = analysis_mpi_efficiency(report->analysis, phase);
    if (!mpi.ranks)
        return true;
    add_factor(table, 0, "parallel", mpi.parallel, "all of the below");
    add_mpi_factors(table, &mpi);

    g_autofree char *span = text_duration((double)mpi.span_ns);
    table_note(table,
               "Of %s %s%s. Each figure is the product of those beneath it; 1 is ideal, and one "
               "below 0.8 deserves attention. --view waits tells who waits for what.",
               span, phase ? "in " : "between MPI's start and end", phase ? phase->name : "");
    if (mpi.total_balance > mpi.load_balance + NOTABLE)
        table_note(table,
                   "The imbalance moves from step to step: by the ranks' totals alone, the load "
                   "balance would be %.2f.",
                   mpi.total_balance);
    return true;
}
