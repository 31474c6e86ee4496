// A column for each PAPI event.
#include "profile/metrics.h"
#include "report/text.h"
#include "report/views.h"

#include <string.h>

static Cell cell_of(MetricValue value)
{
    return value.measured ? cell_calls(value.value, value.has_gaps) : cell_missing();
}

static Cell count_of_function(const void *function, const void *counter)
{
    uint32_t index = ((const Function *)function)->index;
    return cell_of(metric_value(counter, OF_FUNCTION, index));
}

static Cell count_of_path(const void *path, const void *counter)
{
    uint32_t index = ((const CallPath *)path)->index;
    return cell_of(metric_value(counter, OF_PATH, index));
}

static void add_counters(Report *report, Table *table, CellMaker *make)
{
    bool any = false;
    for (unsigned i = 0; i < report->profile->metrics->len; i++) {
        const Metric *counter = report->profile->metrics->pdata[i];
        if (!counter->follows_clock)
            continue;
        any = true;
        g_autofree char *printable = text_printable(counter->name);
        const char *name = table_keep(table, "%s", printable);
        // "sde:::library::event" would leave no room for the functions.
        const char *scope = g_strrstr(name, "::"), *heading = scope ? scope + strlen("::") : name;
        table_add_column(table, (Column){name, heading, COLUMN_CALLS}, make, counter);
    }
    if (any)
        table_note(table, "Events are counted like self time, but those of calls too short to be "
                          "timed (-) are in their caller's.");
}

void table_add_function_counters(Report *report, Table *table)
{
    add_counters(report, table, count_of_function);
}

void table_add_path_counters(Report *report, Table *table)
{
    add_counters(report, table, count_of_path);
}
