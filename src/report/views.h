// The views of this folder, one to a file. registry.c lists them.
#pragma once

#include "report/report.h"

// The rows that text shows of a list, unless --limit is given.
enum { VIEW_TEXT_ROWS = 20 };

bool view_functions(Report *report, GError **error);
bool view_tree(Report *report, GError **error);
bool view_callers(Report *report, GError **error);
bool view_source(Report *report, GError **error);
bool view_loops(Report *report, GError **error);
bool view_threads(Report *report, GError **error);
bool view_mpi(Report *report, GError **error);
bool view_ranks(Report *report, GError **error);
bool view_io(Report *report, GError **error);

// For the ranks view: a table of who sends how much to whom.
void report_add_messages(Report *report);

// Adds a column for each PAPI event that was counted, to a table of functions or of call paths.
void table_add_function_counters(Report *report, Table *table);
void table_add_path_counters(Report *report, Table *table);

// Adds a column for the whole and for each part of the TimeSplit that is the subject of
// each row so far. Text leaves out the parts that hardly occur.
void table_add_time_columns(Table *table);
