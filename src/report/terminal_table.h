// Lays one table out within the terminal's width.
#pragma once

#include "report/report.h"

#define STYLE_BOLD "1"
#define STYLE_FAINT "2"
#define STYLE_BAR "36"
#define STYLE_WARNING "33"
#define STYLE_WORSE "31"
#define STYLE_BETTER "32"

// Writes printable text, in a style if colour is on. `style` may be NULL.
void terminal_put(const ReportOptions *options, const char *style, const char *text, FILE *out);

// The marks on numbers, which need a word of explanation.
enum { MARK_AT_LEAST = 1, MARK_ALSO_INLINED = 2, MARK_ROUGH_TIME = 4, MARK_ESTIMATED_COUNT = 8 };

// Writes the headings and rows within the width. Returns the marks that it used.
unsigned terminal_write_table(const Table *table, const ReportOptions *options, FILE *out);
