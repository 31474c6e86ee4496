// Which statement of the source a loop of the graph came from. For cycles.c.
#pragma once

#include "loops/flow/nest.h"

typedef struct {
    const Nest *nest;
    GHashTable *taken; // the statements that have a loop
} Naming;

// Sets a loop's file, lines and statement. Its parent and earlier siblings have theirs.
void naming_name(Naming *naming, NestLoop *loop);

// Once all loops have names: mends the lines before OpenMP loops, and doubts each DO CONCURRENT
// that no loop was named after.
void naming_finish(const Naming *naming);

// The loop statement inside this loop's that may have the same header, or NULL.
const Statement *naming_inner_at_header(const Naming *naming, const NestLoop *loop);

// Whether the jump that an edge stands for is within a statement of that file.
bool naming_edge_is_in(const Naming *naming, const Edge *edge, const Statement *statement,
                       const char *file);
