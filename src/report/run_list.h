// --list: the stored runs.
#pragma once

#include "report/report.h"

// Adds the runs of an output folder to a report that has no profile.
bool run_list_build(Report *report, const char *dir, GError **error);
