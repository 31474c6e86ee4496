// The loops of one function, found in its graph and named after the statements of its outline.
#pragma once

#include "loops/graph/unit.h"

// Loops that nest deeper are taken as part of the one at this depth.
enum { NEST_DEEPEST = 128 };

typedef struct NestLoop {
    struct NestLoop *parent;
    unsigned depth; // 1 for an outermost loop
    uint32_t header;
    GArray *blocks; // uint32_t, rising; with those of the loops inside it
    const char *file;
    unsigned first_line; // of its blocks
    unsigned last_line;
    const Statement *statement; // NULL if a macro or an array expression made it
    bool is_tested;      // its statement has a condition, and the compiler found it not constant
    bool is_scaffolding; // OpenMP made it, to deal out chunks or to finish a reduction
    bool shares_header;  // with a loop inside it
} NestLoop;

typedef struct {
    const TranslationUnit *unit;
    Graph *graph;
    GPtrArray *loops;     // NestLoop *: a parent, then its children in order
    NestLoop **innermost; // for each block; NULL outside all loops
    NestLoop **closes;    // for each edge: the loop that it starts anew, or NULL
} Nest;

void nest_free(Nest *nest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nest, nest_free)

bool nest_contains(const Nest *nest, const NestLoop *loop, uint32_t block);

static inline NestLoop *nest_closed_by(const Nest *nest, const Edge *edge)
{
    return nest->closes[edge - nest->graph->edges];
}

static inline uint32_t nest_loop_block(const NestLoop *loop, guint index)
{
    return g_array_index(loop->blocks, uint32_t, index);
}
