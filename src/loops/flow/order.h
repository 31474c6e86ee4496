// GCC moves the body of an OpenMP construct into a function of its own, and numbers its blocks by
// dominance, so the code after an IF or a loop may come before the code inside it. The rest of this
// folder needs them in the order of the source.
#pragma once

#include "loops/graph/graph.h"

// Numbers the blocks so that each follows those that lead to it, and otherwise by their lines.
// The edges keep their order and their counts.
void order_blocks_by_source(Graph *graph);
