// One entry of an outline (outline.h).
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// These numbers are stored in users' programs: do not change them, or fill their gaps.
typedef enum {
    STATEMENT_IF = 0,
    STATEMENT_SELECT = 1,      // or a switch
    STATEMENT_JUMP = 2,        // Fortran's GOTO, EXIT, CYCLE or RETURN, outside a logical IF
    STATEMENT_SCOPE = 4,       // Fortran's ASSOCIATE, TYPE IS or RANK, which names a value
    STATEMENT_END = 5,         // the END or CONTAINS of a Fortran procedure
    STATEMENT_CONTINUED = 6,   // any other that is no loop, if it takes several lines
    STATEMENT_TESTED_LOOP = 7, // for, while and DO with a condition or bounds
    STATEMENT_OPEN_LOOP = 8,   // the body always starts: do-while, for (;;), a bare DO
    STATEMENT_GOTO_LOOP = 9,   // from a label to the last jump back to it
} StatementKind;

typedef enum {
    STATEMENT_STARTS_LINE = 1,       // only labels, braces and `else` stand before it on its line
    STATEMENT_STARTS_BODY = 2,       // a loop that is first in another's body, and sets nothing up
    STATEMENT_EMPTY = 4,             // a loop with an empty body
    STATEMENT_BODY_ON_HEAD = 8,      // its body starts on the last line of its head
    STATEMENT_BODY_BRANCHES = 16,    // that body has a condition of its own on that line
    STATEMENT_BODY_MAY_BRANCH = 32,  // that body has a call, which may be a macro that branches
    STATEMENT_HEAD_MAY_BRANCH = 64,  // its condition has such a call
    STATEMENT_HEAD_ONLY_JUMPS = 128, // Fortran's arithmetic IF
    STATEMENT_STARTS_WITH_IF = 256,  // a loop whose body starts with the outline's next IF
    STATEMENT_NO_SET_UP = 512,       // a loop whose head has no code that runs before it
    STATEMENT_AFTER_BRACE = 1024,    // an IF whose line starts with `} else`
    STATEMENT_MAY_BE_OPEN = 2048,    // its condition is one word, which may be a constant
    STATEMENT_CONCURRENT = 4096,     // DO CONCURRENT
    STATEMENT_MAKES_LOOPS = 8192,    // DO CONCURRENT with several indexes or a mask
    STATEMENT_HAS_LATE_CASE = 16384, // a SELECT with a case that gfortran puts after any other
    STATEMENT_REORDERED = 32768,     // a SELECT in which such a case is not the last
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
