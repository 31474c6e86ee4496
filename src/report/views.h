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

// For the waits view: adds the waits for locks and OpenMP's teams to its table, and a table of
// locks.
void report_add_thread_waits(Report *report, Table *table, const Function *picked);
