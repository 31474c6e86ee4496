// The outline of Fortran.
#pragma once

#include "loops/outline/statement.h"

// Appends Statement. Each label is a STATEMENT_GOTO_LOOP, whose `end` is 0 unless a jump returns.
void outline_fortran(const char *text, size_t size, bool fixed_form, GArray *outline);
