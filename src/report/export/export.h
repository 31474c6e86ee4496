// The formats that hold a whole profile and not one view of it; docs/formats.md describes them.
// Each function is the `write` of a row in report_formats.
#pragma once

#include "report/report.h"

// One page that needs nothing else: templates/report with the profile inside.
bool html_write(Report *report, FILE *out, GError **error);

// A line per call path, for flamegraph.pl and speedscope.
bool folded_write(Report *report, FILE *out, GError **error);

// For KCachegrind and callgrind_annotate.
bool callgrind_write(Report *report, FILE *out, GError **error);

// The timeline, in Chrome's trace event format. Fails if the run was not traced.
bool trace_write(Report *report, FILE *out, GError **error);

// A Score-P filter that excludes the short, frequent functions.
bool scorep_filter_write(Report *report, FILE *out, GError **error);

// For pprof and the viewers that read its format.
bool pprof_write(Report *report, FILE *out, GError **error);

// For Extra-P, from all of report->runs.
bool extrap_write(Report *report, FILE *out, GError **error);
