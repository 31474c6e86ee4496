// Finds the loops in a function's graph.
#pragma once

#include "loops/flow/nest.h"

// First takes the false lines out of the graph (false_lines.h).
Nest *cycles_find(const TranslationUnit *unit, Graph *graph);
