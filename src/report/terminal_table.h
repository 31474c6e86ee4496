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

// Writes the headings and rows within the width. Returns the marks that it used: see cell_text.h.
unsigned terminal_write_table(const Table *table, const ReportOptions *options, FILE *out);
