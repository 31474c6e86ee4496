// --diff: what became slower or faster from one run to another.
#pragma once

#include "analysis/gate.h"
#include "report/report.h"

// Adds the tables to the new run's report, which the comparison must outlive.
bool diff_build(Report *report, const Comparison *comparison, GError **error);

// Sets the report's verdict, and returns whether the new run passes.
bool diff_judge(Report *report, const Comparison *comparison, GateLimits limits);
