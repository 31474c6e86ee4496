// A table's cells as people read them. The caller frees each text.
#pragma once

#include "report/table.h"

// With its unit and mark, such as "~12.3 ms".
char *cell_number_text(const Column *column, Cell cell);

// Printable, and at most `width` columns wide. A source file has its line.
char *cell_fitted_text(const Table *table, const Row *row, unsigned column, unsigned width);

// Whether a column is shown as part of the source file before it.
bool column_is_line_of_source(const Table *table, unsigned column);

// The marks on numbers, which need a word of explanation.
enum { MARK_AT_LEAST = 1, MARK_ALSO_INLINED = 2, MARK_ROUGH_TIME = 4, MARK_ESTIMATED_COUNT = 8 };

// Those of a number. cell_number_text() has all but MARK_ALSO_INLINED, which is a "*" after it.
unsigned cell_marks(const Table *table, const Row *row, unsigned column);

// The footnotes for marks that were used in these tables. The caller unrefs the array.
GPtrArray *marks_footnotes(unsigned marks, const GPtrArray *tables);
