// Control-flow notes: the .gcno format that GCC writes for gcov. Clang's graphs are kept in it too.
#pragma once

#include "loops/graph/graph.h"

// The newest format that is known. A later one is refused, since a guess could give wrong counts.
enum { NOTES_NEWEST_GCC = 16 };

// Returns an array of Graph *, which the caller unrefs. Relative file names are taken from
// the absolute `folder`. Each key's `unit` is the stamp of the notes.
GPtrArray *notes_read(const void *data, size_t size, const char *folder, GError **error);

// The notes of one or more Graph *, whose keys have the same `unit`.
GBytes *notes_write(const GPtrArray *graphs);
