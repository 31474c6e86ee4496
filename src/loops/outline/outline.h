// Where a source file's loops, IFs and other notable statements stand.
//
// Loops are found in the graph, but a graph is the same for `while (c)` and for
// `for (;;) if (!c) break`, whose bodies start a different number of times, and optimising
// compilers leave no block for a `break`. The outline settles such questions. It is made at compile
// time from the text, without preprocessing, and travels with the graph.
#pragma once

#include "loops/outline/statement.h"

typedef enum { LANGUAGE_C, LANGUAGE_FORTRAN_FREE, LANGUAGE_FORTRAN_FIXED } Language;

// Returns an array of Statement, in the order of the text. Any text is accepted.
GArray *outline_source(const char *text, size_t size, Language language);

// The first statement whose `line` is at least `line`; `outline->len` if there is none.
guint outline_seek(const GArray *outline, unsigned line);

// The last statement of a kind whose head covers the line, or NULL. `outline` may be NULL.
const Statement *outline_head_over(const GArray *outline, unsigned line, StatementKind kind);

// The first line of the statement or head that this line continues; else the line itself.
unsigned outline_first_line(const GArray *outline, unsigned line);

// The IF that a loop's body starts with, or NULL.
const Statement *outline_first_if(const GArray *outline, const Statement *loop);

static inline const Statement *outline_at(const GArray *outline, guint index)
{
    return &g_array_index(outline, Statement, index);
}
