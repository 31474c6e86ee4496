// What a view's file needs. views.def lists the views.
#pragma once

#include "report/columns.h"
#include "report/pick.h"

// The rows that text shows of a list, unless --limit is given.
enum { VIEW_TEXT_ROWS = 20 };

#define VIEW(name, tab, summary) bool view_##name(Report *report, GError **error);
#include "report/views.def"
#undef VIEW

// For the ranks view: a table of who sends how much to whom.
void report_add_messages(Report *report);
