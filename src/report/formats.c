#include "report/formats.h"

#include "common/error.h"
#include "report/csv.h"
#include "report/export/export.h"
#include "report/json.h"
#include "report/terminal.h"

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
