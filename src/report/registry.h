// The views that there are.
#pragma once

#include "report/report.h"

// The first is the default, and a row without a name ends them.
extern const View report_views[];

// The error lists the names that there are.
const View *view_find(const char *name, GError **error);

// Whether it needs the calls of each path: see ProfileOptions.calls_by_function.
bool view_shows_path_calls(const View *view);

// See ProfileOptions.on_job_clock.
bool view_shows_time_axis(const View *view);
