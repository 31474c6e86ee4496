// A report as GitHub-flavoured Markdown, with the rows and columns that text has.
#pragma once

#include "report/report.h"

bool markdown_write(Report *report, FILE *out, GError **error);
