// Fortran text as statements, in either source form.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    // In lower case, with continuation lines joined, and without its label, blanks, comments and
    // the contents of strings: "if(k.lt.n)goto10".
    const char *text;
    unsigned label;     // or 0
    unsigned line;      // its first
    unsigned last_line; // its last
    unsigned directive; // the first line of an OpenMP directive just before it, or 0
    bool starts_line;   // it follows no semicolon
    bool ends_line;     // and no statement follows on its last line
} FortranStatement;

typedef void FortranVisitor(const FortranStatement *statement, void *data);

void fortran_statements_visit(const char *text, size_t size, bool fixed_form, FortranVisitor *visit,
                              void *data);
