// A column for each PAPI event.
#include "profile/counters.h"
#include "report/text.h"
#include "report/views.h"

#include <string.h>

static Cell cell_of(const CounterValue *value)
{
    return value->measured ? cell_calls(value->count, value->has_gaps) : cell_missing();
}

static Cell count_of_function(const void *function, const void *counter)
{
    uint32_t index = ((const Function *)function)->index;
    return cell_of(&((const Counter *)counter)->by_function[index]);
}

static Cell count_of_path(const void *path, const void *counter)
{
    uint32_t index = ((const CallPath *)path)->index;
    return cell_of(&((const Counter *)counter)->by_path[index]);
}

static void add_counters(Report *report, Table *table, CellMaker *make)
{
    GPtrArray *counters = report_keep(report, profile_read_counters(report->profile),
                                      (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < counters->len; i++) {
        const Counter *counter = counters->pdata[i];
        g_autofree char *printable = text_printable(counter->event);
        const char *name = table_keep(table, "%s", printable);
        // "sde:::library::event" would leave no room for the functions.
        const char *scope = g_strrstr(name, "::"), *heading = scope ? scope + strlen("::") : name;
        table_add_column(table, (Column){name, heading, COLUMN_CALLS}, make, counter);
    }
    if (counters->len)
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
