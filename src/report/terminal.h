// A report as text for people: a summary of the run, the tables, then the notices.
#pragma once

#include "report/report.h"

bool terminal_write(Report *report, FILE *out, GError **error);
