// Shorter forms of a function's name. The caller frees each result.
#pragma once

#include <stdbool.h>

// With template arguments nested deeper than `template_depth` replaced by "<>", and, unless
// `parameters`, with what stands in parentheses replaced by "(..)". The return type is dropped.
char *function_name_abridged(const char *name, unsigned template_depth, bool parameters);

// Without return type, template arguments and parameters: "solver::step".
char *function_name_bare(const char *name);
