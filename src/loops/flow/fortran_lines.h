// The lines that gfortran mixes up in ways of its own. `outline` is that of the graph's own file.
#pragma once

#include "loops/graph/unit.h"

// Mends the lines of a procedure's set-up, of SELECT and of DO CONCURRENT, or doubts them.
void fortran_lines_mend(Graph *graph, const GArray *outline);

// gfortran's code is in the order of the source. So a line that has code before an earlier line has
// any is on another statement's code, such as a jump or a scope's set-up. This doubts such lines.
void fortran_lines_doubt_early(Graph *graph, const GArray *outline);
