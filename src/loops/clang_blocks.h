// What clang's notes lack, taken from its listing of the same code (-print-after).
//
// The notes leave out the edges that clang split or could not split to place a counter, and do not
// say which edge is a condition's "true". The listing has every edge, and names the blocks.
#pragma once

#include "loops/graph.h"

// One function: a block_role for each block from BLOCK_FIRST on, and its edges as (from, to).
#define CLANG_BLOCKS_TYPE "(aya(uu))"

// Returns a table from linker names to such GVariants. The listing is overwritten.
GHashTable *clang_blocks_read(char *listing);

// Gives the graph the roles, and the edges that it lacks. Fails if `blocks` is NULL or does not
// fit.
bool clang_blocks_apply(GVariant *blocks, struct graph *graph, GError **error);
