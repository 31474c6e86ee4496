// The views of this folder, one to a file. registry.c lists them.
#pragma once

#include "report/report.h"

// The rows that text shows of a list, unless --limit is given.
enum { VIEW_TEXT_ROWS = 20 };

bool view_functions(struct report *report, GError **error);
bool view_tree(struct report *report, GError **error);
bool view_callers(struct report *report, GError **error);
bool view_source(struct report *report, GError **error);
bool view_loops(struct report *report, GError **error);
bool view_threads(struct report *report, GError **error);
bool view_mpi(struct report *report, GError **error);
bool view_ranks(struct report *report, GError **error);
bool view_io(struct report *report, GError **error);

// For the ranks view: a table of who sends how much to whom.
void report_add_messages(struct report *report);

// Adds a column for each PAPI event that was counted, to a table of functions or of call paths.
void table_add_function_counters(struct report *report, struct table *table);
void table_add_path_counters(struct report *report, struct table *table);

// Adds a column for the whole and for each part of the struct time_split that is the subject of
// each row so far. Text leaves out the parts that hardly occur.
void table_add_time_columns(struct table *table);
