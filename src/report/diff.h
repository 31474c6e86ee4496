// --diff: what became slower or faster from one run to another.
#pragma once

#include "report/report.h"

// Compares report->profile with an older one, which must outlive the report. Functions are matched
// by name. The old run's notices are added to the new one's.
bool diff_build(Report *report, const Profile *old, GError **error);

// Sentences on what became more than `percent` slower, beyond the noise; none if nothing did.
// The caller unrefs the array.
GPtrArray *diff_regressions(const Profile *old, const Profile *new, double percent);
