// Sources that mark their own regions with a profiler's header.
#pragma once

#include "definition/definition.h"

// Advice, in whole lines, for each other profiler whose header one of `sources` includes. NULL if
// there is none. `sources` ends in NULL.
char *annotations_suggest(const Definition *chosen, const char *const *sources);
