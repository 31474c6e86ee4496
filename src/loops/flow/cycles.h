// Finds the loops in a function's graph.
#pragma once

#include "loops/flow/nest.h"

// First puts the graph's blocks in order (order.h), and takes out its false lines (false_lines.h).
Nest *cycles_find(const TranslationUnit *unit, Graph *graph);
