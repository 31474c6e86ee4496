// Edge counters of programs built with --counts. The compiler's code increments them in place; the
// recorder only has to know where they are.
#pragma once

#include "format/counts_format.h"
#include "runtime/sources/calls.h"

// The counters of one function. A program or library keeps its own list of them, at first NULL.
typedef struct ProfwrapCounted ProfwrapCounted;

// Adds a function's counters to the profile and to the list. Called from constructors, which the
// loader runs one at a time.
PROFWRAP_EXPORT void profwrap_counts_add(ProfwrapCounted **list, const ProfileEdgeCounts *header,
                                         uint64_t *counters);

// The same for the counters that follow a record, of which each thread also gets a copy.
PROFWRAP_EXPORT void profwrap_counts_add_record(ProfwrapCounted **list, CounterRecord *record);

// Gives the calling thread its copies. It uses no vector register, and keeps errno.
PROFWRAP_EXPORT void profwrap_counts_claim(void);

// Keeps a copy of the list's counters, whose library is about to be unloaded.
PROFWRAP_EXPORT void profwrap_counts_detach(ProfwrapCounted *list);
