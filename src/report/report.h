// From a profile to output. A view (--view) turns the profile into tables; a format (--format)
// writes either those tables or the whole profile. Both are listed in registry.c.
#pragma once

#include "profile/profile.h"
#include "report/table.h"

#include <stdio.h>

enum { REPORT_DEFAULT_LIMIT = -1 };

// What the user asked for.
typedef struct {
    const char *function; // --function, or NULL; see pick_function
    const char *sort;     // --sort, or NULL
    const char *table;    // --table, or NULL
    int limit;            // --limit: 0 for all rows, or REPORT_DEFAULT_LIMIT
    bool no_source;       // --no-source: leave source text out
    bool for_reading;     // the format is text, so a view may leave out what is too small to matter
    bool for_page;        // the view is a tab of the page, which leaves it out if it is empty
    bool terminal;        // bars may be drawn
    bool colour;
    unsigned width; // of a line of text; in folded stacks and a trace, of a C++ name
} ReportOptions;

typedef struct {
    Profile *profile; // NULL for a list of runs
    const ReportOptions *options;
    const char *view;  // its name
    GPtrArray *tables; // Table *. CSV has the first, unless --table picks another.
    GArray *kept;
} Report;

typedef struct {
    const char *name;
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
} Format;

// The first of each is the default, and a row without a name ends them.
extern const View report_views[];
extern const Format report_formats[];

// The error lists the names that there are.
const View *view_find(const char *name, GError **error);
const Format *format_find(const char *name, GError **error);

// A report with no tables yet. It owns neither argument.
Report *report_new(Profile *profile, const ReportOptions *options);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

// Builds a view, then picks, sorts and limits its tables as the options say.
bool report_build(Report *report, const View *view, GError **error);

// The second half of that, for tables that were added otherwise.
bool report_arrange(Report *report, GError **error);

// How many rows of a table are wanted; 0 for all.
unsigned report_limit(const Report *report, const Table *table);

// For views: a new table, which the report owns.
Table *report_add_table(Report *report, const char *name, const Column *columns, size_t count);

// For views: frees `data` with the report, and returns it.
void *report_keep(Report *report, void *data, GDestroyNotify destroy);

// The function that a user means by its whole name, its name without arguments or scope, or a part
// of it, optionally after "FILE:". If several fit equally well, the error lists them, and "#N"
// after the name picks one.
const Function *pick_function(const Profile *profile, const char *wanted, GError **error);

// The same for --function, which the view needs.
const Function *report_pick_function(const Report *report, GError **error);

// The same where --function is optional: without it, *picked is NULL.
bool report_pick_any_function(const Report *report, const Function **picked, GError **error);

// For tables whose subjects are functions, or call paths: adds the columns kind, file, line, module
// and also_inlined. Text shows the file and line if `show_source`.
void table_add_function_columns(Table *table, bool show_source);
void table_add_path_columns(Table *table, bool show_source);

// The functions for a view to list: all, or the one that --function names. NULL on an error; the
// caller unrefs the array.
GPtrArray *report_functions(const Report *report, GError **error);

// Whether the time outside all functions deserves a row.
bool report_shows_root(const Report *report);

// The self time of a path or function, marked if it rests on only a few samples.
static inline Cell cell_self_of(const Cost *cost)
{
    enum { FEW_SAMPLES = 10 };
    return (Cell){.number = cost->self_ns,
                  .approximate = cost->flags & COST_SAMPLED && cost->samples < FEW_SAMPLES};
}

// The calls of a path or function, marked if they are a lower bound. Text shows none for time
// that no call led to, as in OpenMP's library.
static inline Cell cell_calls_of(const Cost *cost)
{
    Cell calls = cell_calls(cost->calls, cost->flags & COST_CALLS_AT_LEAST);
    calls.blank = cost->calls == 0 && cost->total_ns > 0;
    return calls;
}
