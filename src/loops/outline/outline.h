// Where a source file's loops, IFs and other notable statements stand.
//
// Loops are found in the graph, but a graph is the same for `while (c)` and for
// `for (;;) if (!c) break`, whose bodies start a different number of times, and optimising
// compilers leave no block for a `break`. The outline settles such questions. It is made at compile
// time from the text, without preprocessing, and travels with the graph.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { LANGUAGE_C, LANGUAGE_FORTRAN_FREE, LANGUAGE_FORTRAN_FIXED } Language;

// These numbers are stored in users' programs: add to them, but do not change them.
typedef enum {
    STATEMENT_IF = 0,
    STATEMENT_SELECT = 1,      // or a switch
    STATEMENT_JUMP = 2,        // Fortran's GOTO, EXIT, CYCLE or RETURN, outside a logical IF
    STATEMENT_TARGET = 3,      // Fortran's CASE, or a label that an earlier GOTO names
    STATEMENT_SCOPE = 4,       // Fortran's ASSOCIATE; or TYPE IS, to the end of its SELECT
    STATEMENT_END = 5,         // the END or CONTAINS of a Fortran procedure
    STATEMENT_CONTINUED = 6,   // any other that is no loop, if it takes several lines
    STATEMENT_TESTED_LOOP = 7, // for, while and DO with a condition or bounds
    STATEMENT_OPEN_LOOP = 8,   // the body always starts: do-while, for (;;), a bare DO
    STATEMENT_GOTO_LOOP = 9,   // from a label to the last jump back to it
} StatementKind;

typedef enum {
    STATEMENT_STARTS_LINE = 1,       // only labels, braces and `else` stand before it on its line
    STATEMENT_STARTS_BODY = 2,       // a loop that is first in another's body, and sets nothing up
    STATEMENT_EMPTY = 4,             // a loop that is all test
    STATEMENT_BODY_ON_HEAD = 8,      // its body starts on the last line of its head
    STATEMENT_BODY_BRANCHES = 16,    // and has a condition of its own on that line
    STATEMENT_BODY_MAY_BRANCH = 32,  // or a call, which may be a macro that hides one
    STATEMENT_HEAD_MAY_BRANCH = 64,  // the same, of its condition
    STATEMENT_HEAD_ONLY_JUMPS = 128, // Fortran's arithmetic IF
    STATEMENT_STARTS_WITH_IF = 256,  // a loop whose body does; the IF is next in the outline
    STATEMENT_NO_SET_UP = 512,       // a loop whose head has no code that runs before it
    STATEMENT_AFTER_BRACE = 1024,    // an IF whose line starts with `} else`
    STATEMENT_MAY_BE_OPEN = 2048,    // its condition is one word, which may be a constant
    STATEMENT_CONCURRENT = 4096,     // DO CONCURRENT
    STATEMENT_MAKES_LOOPS = 8192,    // with several indexes or a mask, so that it is several loops
    STATEMENT_HAS_LATE_CASE = 16384, // a SELECT with a case that gfortran puts after any other
    STATEMENT_REORDERED = 32768,     // and in the source, it is not the last
    STATEMENT_AFTER_JUMP = 65536,    // a target that the statement before does not lead to
} StatementFlags;

// All but the first three members are line numbers, or 0.
typedef struct {
    uint32_t kind;
    uint32_t flags;
    uint32_t operators; // how many && || ? .and. .or. its condition has
    uint32_t directive; // an OpenMP directive that applies to it
    uint32_t line;      // its keyword or label
    uint32_t head_end;  // the end of its condition or bounds
    // Of a loop, its closing test: the `while` of do-while, the IF of IF-GOTO. Of a SELECT, its
    // last case that does something. Of a jump, the statement before it, if only that leads to it.
    // Of a CONTAINS, the last statement before it that is in no construct.
    uint32_t tail;
    uint32_t end;
    uint32_t then_jump; // the jump that is all that an IF does when true
    uint32_t else_jump; // and when false
} Statement;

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

// Its first line, or that of its directive.
static inline unsigned statement_start(const Statement *statement)
{
    return statement->directive ?: statement->line;
}

static inline bool statement_is_loop(const Statement *statement)
{
    return statement->kind == STATEMENT_TESTED_LOOP || statement->kind == STATEMENT_OPEN_LOOP ||
           statement->kind == STATEMENT_GOTO_LOOP;
}

// The readers behind outline_source. Each label becomes a STATEMENT_GOTO_LOOP, whose `end` stays 0
// unless something jumps back to it.
void outline_c(const char *text, size_t size, GArray *outline);
void outline_fortran(const char *text, size_t size, bool fixed_form, GArray *outline);
