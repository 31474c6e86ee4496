// Reads the marks of format/mark.h.
#pragma once

#include <gelf.h>

#include "binary/binary.h"

// Fills in `marks` and `linked`.
void marks_read(Binary *binary, const BinaryContent *content);

// Whether a symbol's value is a mark.
bool is_mark_symbol(const char *name, const GElf_Sym *symbol);

// Whether the mark says that the hooks of the profiler with this name were compiled in.
bool mark_instruments_for(Mark mark, const char *name);
