// Runs one of GCC's compilers so that its output carries its unit (loops/graph/unit.h).
#pragma once

#include "loops/compile/invocation.h"

// Compiles with counters. Returns false, and has written and said nothing, if that fails.
bool gcc_compile_counting(const Invocation *call);

// Compiles the user's command as it is. Returns false if the output has no graphs, since the
// compiler crashed while making them.
bool gcc_compile_unchanged(const Invocation *call);
