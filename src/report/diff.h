// --diff: what became slower or faster from one run to another.
#pragma once

#include "analysis/comparison.h"
#include "report/report.h"

// Adds the tables to the new run's report, which the comparison must outlive.
bool diff_build(Report *report, const Comparison *comparison, GError **error);

// A sentence without its full stop. The caller frees it.
char *diff_describe_regression(const Regression *regression);
