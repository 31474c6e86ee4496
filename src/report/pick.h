// Which function --function names.
#pragma once

#include "report/report.h"

// The function that a user means by its whole name, its name without arguments or scope, or a part
// of it, optionally after "FILE:". If several fit equally well, the error lists them, and "#N"
// after the name picks one.
const Function *pick_function(const Profile *profile, const char *wanted, GError **error);

// The same for --function, which the view needs.
const Function *report_pick_function(const Report *report, GError **error);

// The same where --function is optional: without it, *picked is NULL.
bool report_pick_any_function(const Report *report, const Function **picked, GError **error);

// The functions for a view to list: all that the report shows, or the one that --function names.
// NULL on an error; the caller unrefs the array.
GPtrArray *report_functions(const Report *report, GError **error);

// Whether the time outside all functions deserves a row.
bool report_shows_root(const Report *report);
