// Adds counters to IR without changing its blocks: an edge is counted in the block that it leads
// to, where a phi tells which edge was taken.
#pragma once

#include "loops/compile/ir_graph.h"

// Returns the IR with a counter on each measured edge of the functions' graphs. Unless each thread
// has its own counters, which needs x86-64 and COUNTERS_CLAIM, the adds are atomic.
GString *ir_with_counters(const Ir *ir, const GArray *functions, bool per_thread);
