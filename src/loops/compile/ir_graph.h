// Makes the graphs of the functions in IR, and chooses the edges to count.
#pragma once

#include "loops/compile/ir_text.h"

// A function's graph, and where its blocks are. A block of the graph is one of the IR or a part of
// one: a call may not return, so the next line of source starts a new block.
typedef struct {
    Graph *graph;
    GArray *starts; // guint: for each block from BLOCK_FIRST on, the index of its first line
} IrFunction;

// The functions that have lines outside the system's headers, as an array of IrFunction.
GArray *ir_functions(const Ir *ir);
