// The views that there are.
#pragma once

#include "report/report.h"

// The first is the default, and a row without a name ends them.
extern const View report_views[];

// The error lists the names that there are.
const View *view_find(const char *name, GError **error);
