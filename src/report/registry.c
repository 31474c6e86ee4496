// The views and formats that there are.
#include "common/error.h"
#include "report/csv.h"
#include "report/export/export.h"
#include "report/json.h"
#include "report/terminal.h"
#include "report/views.h"

const View report_views[] = {
    {"functions", "the functions that took the most time", view_functions},
    {"tree", "the call tree", view_tree},
    {"callers", "the callers and callees of --function", view_callers},
    {"source", "the hot functions' source, with the time of each line", view_source},
    {"loops", "the time and trips of each loop; build with --loops or --counts", view_loops},
    {"threads", "the time of each process and thread", view_threads},
    {"mpi", "MPI calls with their time and bytes", view_mpi},
    {"ranks", "how evenly the ranks share the work", view_ranks},
    {"io", "calls, bytes and time for each file", view_io},
    {0},
};

const Format report_formats[] = {
    {"text", "the view, for reading", true, terminal_write, true},
    {"csv", "the view, with every row and column", true, csv_write, false},
    {"json", "the same, with a summary of the run", true, json_write, true},
    {"html", "the whole report, as one page for a browser", false, html_write, true},
    {"folded", "stacks for flamegraph.pl and speedscope", false, folded_write, false},
    {"callgrind", "for KCachegrind", false, callgrind_write, false},
    {"trace", "a timeline for Perfetto; run with PROFWRAP_TRACE=1", false, trace_write, false},
    {"scorep-filter", "a Score-P filter of short, frequent functions", false, scorep_filter_write,
     false},
    {0},
};

const View *view_find(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const View *view = report_views; view->name; view++) {
        if (g_ascii_strcasecmp(view->name, name) == 0)
            return view;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", view->name);
    }
    error_set(error, "there is no view \"%s\"; choose from: %s", name, names->str);
    return NULL;
}

const Format *format_find(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Format *format = report_formats; format->name; format++) {
        if (g_ascii_strcasecmp(format->name, name) == 0)
            return format;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", format->name);
    }
    error_set(error, "there is no format \"%s\"; choose from: %s", name, names->str);
    return NULL;
}
