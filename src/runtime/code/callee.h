// The name under which the user's code called into a plain library: `memmove`, not
// `__memmove_avx_unaligned_erms`, and `dgemm_` even if the library is stripped.
#pragma once

#include "runtime/code/walk.h"

// `caller` is the user's frame, `entered` the outermost library frame beneath it. The text lies in
// a loaded file's dynamic strings; NULL if unknown, as always in a static program. `*library` gets
// the link_map of the file that defines it, looking past the runtime where that stands in for it;
// if the name is unknown, of the file that was entered. Safe in a signal handler, but it may take
// 100 us, so keep the result.
const char *callee_name(const WalkFrame *caller, const WalkFrame *entered, const void **library);
