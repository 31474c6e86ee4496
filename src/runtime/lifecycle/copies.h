// A process may hold several copies of the runtime: one built into the program beside the one that
// prof-run preloads, or one for each namespace of dlmopen. Only one may have its signals and
// timers.
#pragma once

#include <stdbool.h>

// Whether this is the copy that the instrumented files of its namespace call.
bool copies_is_in_force(void);

// True if this copy was loaded by dlmopen and the program has one too, which is then told.
bool copies_yield_to_first(void);

// Valid after that.
bool copies_is_in_other_namespace(void);
