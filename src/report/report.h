// From a run to output. A view (--view, views.def) turns its analysis into tables; a format
// (--format, formats.c) writes either those tables or the whole run.
#pragma once

#include "analysis/findings/findings.h"
#include "profile/metrics.h"
#include "report/table.h"

#include <stdio.h>

enum { REPORT_DEFAULT_LIMIT = -1 };

// What the user asked for.
typedef struct {
    const char *function; // --function, or NULL; see pick_function
    const char *sort;     // --sort, or NULL
    const char *table;    // --table, or NULL
    const char *at;       // --at, or NULL
    int limit;            // --limit: 0 for all rows, or REPORT_DEFAULT_LIMIT
    bool no_source;       // --no-source: leave source text out
    bool for_reading;     // the format is text, so a view may leave out what is too small to matter
    bool for_page;        // the view is a tab of the page, which leaves it out if it is empty
    bool terminal;        // bars may be drawn
    bool colour;
    unsigned width; // of a line of text; in folded stacks and a trace, of a C++ name
    // What a suggested command must end with to show the same runs, ranks and period, or NULL.
    const char *same_runs;
} ReportOptions;

typedef struct {
    GPtrArray *runs;    // Analysis *: one, but several for scaling and none for a list of runs
    Analysis *analysis; // NULL unless there is one run, and so are its parts:
    Profile *profile;
    const Work *work;
    const ReportOptions *options;
    const char *view;         // its name
    GPtrArray *tables;        // Table *. CSV has the first, unless --table picks another.
    Findings *findings;       // see report_findings
    unsigned listed_findings; // how many of them text has before the tables
    GPtrArray *verdict; // of the gate, or NULL: a headline, then a sentence for each regression
    GArray *kept;
} Report;

typedef struct {
    const char *name;
    const char *tab;     // its title in the page; NULL if the page has no place for its tables
    const char *summary; // for --help
    // Adds at least one table, with its columns even if it has no rows.
    bool (*build)(Report *report, GError **error);
} View;

typedef struct {
    const char *name;
    const char *summary;
    bool of_view; // it writes report->tables; otherwise no view is built
    // The caller checks `out` for write errors, and passes on the notices unless `shows_notices`.
    bool (*write)(Report *report, FILE *out, GError **error);
    bool shows_notices;
    bool is_for_reading;
} Format;

// A report with no tables yet. It owns neither argument.
Report *report_new(Analysis *analysis, const ReportOptions *options);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

// The same for one or more Analysis *.
Report *report_new_of_runs(const GPtrArray *runs, const ReportOptions *options);

// The Notice * of its runs. The caller unrefs the array.
GPtrArray *report_notices(const Report *report);

// Builds a view, then picks, sorts and limits its tables as the options say.
bool report_build(Report *report, const View *view, GError **error);

// The second half of that, for tables that were added otherwise.
bool report_arrange(Report *report, GError **error);

// How many rows of a table are wanted; 0 for all.
unsigned report_limit(const Report *report, const Table *table);

// For views: a new table, which the report owns.
Table *report_add_table(Report *report, const char *name, const Column *columns, size_t count);

// The first call makes them.
const Findings *report_findings(Report *report);

// For views: frees `data` with the report, and returns it.
void *report_keep(Report *report, void *data, GDestroyNotify destroy);

static inline Cell cell_metric(MetricValue value)
{
    return value.measured ? cell_calls(value.value, value.has_gaps) : cell_missing();
}

// For a count that has no time axis.
static inline Cell cell_unless_narrowed(const Report *report, uint64_t count)
{
    return report->profile->narrowed ? cell_missing() : cell_number(count);
}
