// Runs clang -cc1 so that its output carries its unit. The two ways are those of gcc.h.
#pragma once

#include "loops/compile/invocation.h"

// The options that make clang write code, ending in NULL.
extern const char *const clang_code_actions[];

bool clang_compile_counting(const Invocation *call);
bool clang_compile_unchanged(const Invocation *call);
