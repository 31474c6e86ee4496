// Cells and columns that several views share.
#pragma once

#include "report/report.h"

// The calls of a path or function, marked if they are estimated or a lower bound.
Cell cell_calls_of(const Cost *cost);

// The times of a row. Its shares are of the work. People are shown the work's seconds too, and
// programs those that were measured, with what is set apart in columns of its own.
typedef struct {
    Cell self, total, self_share, total_share;
} TimeCells;
TimeCells time_cells(const Report *report, const Cost *measured, const Cost *work);
TimeCells time_cells_of_function(const Report *report, const Function *function);
TimeCells time_cells_of_path(const Report *report, const CallPath *path);

// For tables whose subjects are functions, or call paths: adds the columns kind, file, line, module
// and also_inlined. Text shows the file and line, or the library, if `show_source`.
void table_add_function_columns(Table *table, bool show_source);
void table_add_path_columns(Table *table, bool show_source);

// For the same tables: the PAPI events, cpu_seconds, library, error_seconds, apart_seconds,
// calls_estimated, and every other metric that call paths have.
void table_add_function_measurements(Report *report, Table *table);
void table_add_path_measurements(Report *report, Table *table);

// The type of column for a metric's unit.
ColumnType metric_column_type(const Metric *metric);

// Adds a column for the whole and for each part of the TimeSplit that is the subject of
// each row so far. Text leaves out the parts that hardly occur.
void table_add_time_columns(const Report *report, Table *table);
