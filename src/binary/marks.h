// Reads the marks of format/mark.h.
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>

#include "format/mark.h"

// Appends the marks of an ELF file to an array of Mark. Returns whether the built-in profiler's
// hooks were linked in.
bool marks_read_elf(GArray *marks, Elf *elf);

// The same for LLVM bitcode.
void marks_read_bitcode(GArray *marks, const char *bytes, size_t size);

// Whether a symbol's value is a mark.
bool is_mark_symbol(const char *name, const GElf_Sym *symbol);
