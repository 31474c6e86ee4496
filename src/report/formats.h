// The formats that there are.
#pragma once

#include "report/report.h"

// The first is the default, and a row without a name ends them.
extern const Format report_formats[];

// The error lists the names that there are.
const Format *format_find(const char *name, GError **error);
