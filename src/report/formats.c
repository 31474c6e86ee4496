#include "report/formats.h"

#include "common/error.h"
#include "report/csv.h"
#include "report/export/export.h"
#include "report/json.h"
#include "report/markdown.h"
#include "report/terminal.h"

const Format report_formats[] = {
    {"text", "the view, for reading", true, terminal_write, true, true},
    {"csv", "the view, with every row and column", true, csv_write, false, false},
    {"json", "the same, with a summary of the run", true, json_write, true, false},
    {"markdown", "the view, for a pull request or a wiki", true, markdown_write, true, true},
    {"html", "the whole report, as one page for a browser", false, html_write, true, false},
    {"folded", "stacks for flamegraph.pl and speedscope", false, folded_write, false, false},
    {"callgrind", "for KCachegrind", false, callgrind_write, false, false},
    {"pprof", "for pprof and its viewers", false, pprof_write, false, false},
    {"extrap", "for Extra-P, from several RUNs", false, extrap_write, false, false},
    {"trace", "a timeline for Perfetto; run with PROFWRAP_TRACE=1", false, trace_write, false,
     false},
    {"scorep-filter", "a Score-P filter of short, frequent functions", false, scorep_filter_write,
     false, false},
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
