// One function's control-flow graph, as the compiler saw it before optimising.
//
// Blocks are numbered in the order of the code that the front end made, which follows the source,
// except that GCC puts the test of a C loop after its body.
#pragma once

#include "format/counts_format.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { BLOCK_ENTRY, BLOCK_EXIT, BLOCK_FIRST };

// File names are interned (g_intern_string), so they compare as pointers.
typedef struct {
    const char *file;
    unsigned line;
} Place;

// What clang calls a block. GCC does not say. These numbers are stored in users' programs.
typedef enum { ROLE_OTHER, ROLE_LOOP_BODY, ROLE_THEN } BlockRole;

typedef struct Edge {
    uint32_t from;
    uint32_t to;
    bool measured; // it has a counter; the counts of the others follow from those
    bool fake;     // no jump: it stands for a call that may not return, or may return twice
    bool throws;   // taken by an exception
    int64_t count;
    struct Edge *next_in; // the next edge into `to`
} Edge;

typedef struct {
    Edge *out; // GCC lists the edge for "true" before that for "false"
    uint32_t out_count;
    Edge *first_in;
    Place *places; // its lines, in order
    uint32_t place_count;
    BlockRole role;
    uint64_t count;
} Block;

typedef struct {
    ProfileGraphKey key;
    const char *name; // for the linker
    Place start;
    unsigned end_line; // 0 if the compiler does not say
    Block *blocks;
    uint32_t block_count;
    Edge *edges; // in the order of the counters
    uint32_t edge_count;
    uint32_t counter_count;
    Place *places;
    // With CONTAINS, gfortran gives a procedure's set-up and clean-up the line of its last
    // statement. This is that line, or 0.
    unsigned crowded_line;
    GArray *doubts; // see graph_doubt; NULL if there are none
} Graph;

#define FOR_EACH_BLOCK(block_, graph_)                                                             \
    for (Block *block_ = (graph_)->blocks; block_ != (graph_)->blocks + (graph_)->block_count;     \
         block_++)
#define FOR_EACH_PLACE(place_, block_)                                                             \
    for (Place *place_ = (block_)->places;                                                         \
         place_ && place_ != (block_)->places + (block_)->place_count; place_++)
#define FOR_EACH_OUT(edge_, block_)                                                                \
    for (Edge *edge_ = (block_)->out; edge_ && edge_ != (block_)->out + (block_)->out_count;       \
         edge_++)
#define FOR_EACH_IN(edge_, block_)                                                                 \
    for (Edge *edge_ = (block_)->first_in; edge_; edge_ = edge_->next_in)

void graph_free(Graph *graph);

// Gives a new graph copies of these edges, which it sorts by the block that they leave.
void graph_set_edges(Graph *graph, GArray *edges);

// Sets the count of every edge and block from the `counter_count` counters; NULL means all zero.
void graph_solve(Graph *graph, const uint64_t *counters);

// Whether a line belongs to the function's own text, not to code that was inlined or included.
bool graph_owns(const Graph *graph, Place place);

// Takes away the places whose file has been set to NULL.
void graph_sweep_places(Graph *graph);

// Notes that the graph is not to be trusted for these lines of its own file, nor for the loops that
// start on them. They get no counts.
void graph_doubt(Graph *graph, unsigned first, unsigned last);
bool graph_doubts(const Graph *graph, Place place);

// Whether a function with this linker name is the body of an OpenMP construct.
bool graph_is_outlined(const char *linker_name);

// Whether the edge is a jump that the source spells out: neither fake nor an exception's.
static inline bool edge_is_jump(const Edge *edge)
{
    return !edge->fake && !edge->throws;
}

// The number of jumps out of a block, and the one at an index (NULL past the last).
unsigned block_jump_count(const Block *block);
Edge *block_jump(const Block *block, unsigned index);

// The only edge into a block, or NULL.
Edge *block_only_in(const Block *block);

// Whether a block has one line, one way in and one way out. It may be a small statement, or only
// an edge that the compiler split to have a place for its counter.
bool block_is_thin(const Block *block);

// {NULL, 0} if the block has no line.
Place block_first_place(const Block *block);
Place block_last_place(const Block *block);

// Whether one of the block's lines is from `first` to `last` of this file; and whether all are.
bool block_has_line(const Block *block, const char *file, unsigned first, unsigned last);
bool block_lies_within(const Block *block, const char *file, unsigned first, unsigned last);

static inline bool place_within(Place place, const char *file, unsigned first, unsigned last)
{
    return place.file == file && place.line >= first && place.line <= last;
}
