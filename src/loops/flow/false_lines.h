// GCC gives some blocks a line that has no code in them, mostly that of a label. To count a jump it
// splits the edge, and the new block gets the line of the label that the jump goes to; in Fortran,
// that is the line of the statement before the label. Taken at their word, such blocks make `K = 0`
// before a GOTO loop run once for each trip.
#pragma once

#include "loops/graph/unit.h"

// Takes such lines away. What it cannot mend, it adds to the graph's doubts.
void false_lines_remove(const TranslationUnit *unit, Graph *graph);
