// Sources that mark their own regions: with <profwrap.h>, or with a profiler's own header.
#pragma once

#include "definition/flags.h"

// Adds what makes <profwrap.h> and the Fortran module call the chosen profiler.
void annotations_add_flags(const Definition *definition, const DefinitionCommand *command,
                           DefinitionFlags *flags);

// Advice, in whole lines, for each other profiler whose header one of `sources` includes. NULL if
// there is none. `sources` ends in NULL.
char *annotations_suggest(const Definition *chosen, const char *const *sources);
