// The outline of C and C++.
#pragma once

#include "loops/outline/statement.h"

// Appends Statement. Each label is a STATEMENT_GOTO_LOOP, whose `end` is 0 unless a jump returns.
void outline_c(const char *text, size_t size, GArray *outline);
