// The libraries that a profiler's own library needs from its install. A pip package leaves them
// where the loader does not look, and a program's RUNPATH serves only what it names itself. So the
// program is linked with them.
#pragma once

#include "definition/flags.h"

// Adds their paths to the values of an install, which it takes over and returns.
GStrv dependencies_find(GStrv install);

// Adds them to a link that has the profiler's library.
void dependencies_add(DefinitionFlags *flags, char *const *install);
