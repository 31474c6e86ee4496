// Which functions the compiler inlined somewhere, according to the debug information.
#pragma once

#include "binary/debug_info.h"

typedef struct Inlining Inlining;

// `info` must outlive the result.
Inlining *inlining_new(DebugInfo *info);
void inlining_free(Inlining *inlining);

// Whether the function whose code starts at this address was also inlined. `name` stands in for
// debug_entry_name() if the function has no entry. `has_clones` tells whether the compiler made
// specialised copies of it.
bool inlining_happened(Inlining *inlining, uint64_t start, const char *name, bool has_clones);
