// Which statement of the source a loop of the graph came from. For nest.c.
#pragma once

#include "loops/flow/nest.h"

struct naming {
    const Nest *nest;
    GHashTable *taken; // the statements that have a loop
};

// Sets a loop's file, lines and statement. Its parent and earlier siblings have theirs.
void naming_name(struct naming *naming, struct nest_loop *loop);

// Once all loops have names: mends the lines before OpenMP loops, and doubts each DO CONCURRENT
// that no loop was named after.
void naming_finish(const struct naming *naming);

// The loop statement inside this loop's that may have the same header, or NULL.
const struct statement *naming_inner_at_header(const struct naming *naming,
                                               const struct nest_loop *loop);

// Whether the jump that an edge stands for is within a statement of that file.
bool naming_edge_is_in(const struct naming *naming, const struct edge *edge,
                       const struct statement *statement, const char *file);
