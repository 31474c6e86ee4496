// Where a report goes: standard output, or a file that is replaced only by a complete report.
#pragma once

#include "report/report.h"

// Sets options->terminal, colour and, unless it is set, width, to suit `path` (NULL for stdout).
void destination_describe(const char *path, ReportOptions *options);

bool destination_write(const char *path, const Format *format, Report *report, GError **error);

// A profile_options.progress that keeps one line up to date on a terminal, once loading is slow.
void destination_show_progress(unsigned done, unsigned total);
