// A table's cells as people read them. The caller frees each text.
#pragma once

#include "report/table.h"

// With its unit and mark, such as "~12.3 ms".
char *cell_number_text(const Column *column, Cell cell);

// Printable, and at most `width` columns wide. A source file has its line.
char *cell_fitted_text(const Table *table, const Row *row, unsigned column, unsigned width);

// Whether a column is shown as part of the source file before it.
bool column_is_line_of_source(const Table *table, unsigned column);
