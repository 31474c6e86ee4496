// Chooses, for one file, the variables that the profiler's flags are appended to.
#pragma once

#include "makefile/find/origin.h"
#include "makefile/flag_kinds.h"
#include "makefile/probe/calls.h"
#include "makefile/read/scan.h"

// One line of a block.
typedef struct {
    FlagKind kind;
    const char *variable; // reaches each of its commands once
    char *query;          // what else decides the flags, as in "CC,CFLAGS" (answer/define.h)
    unsigned count;       // of commands
    bool strays;          // link flags, in a variable that reaches compiles too
} Append;

typedef struct {
    const char *makefile; // or a file that all of them include
    GArray *appends;      // of Append, by kind
    GPtrArray *prefixed;  // the names of compiler variables, in place of appends
} FilePlan;

static inline const Append *plan_append(const FilePlan *plan, guint index)
{
    return &g_array_index(plan->appends, Append, index);
}

// What plans are made from.
typedef struct {
    const ProbedBuild *build;
    const Scan *scan;       // of all that the build reads
    bool uses_prefix;       // rather than flags
    OriginKind origin_kind; // the top Makefile's
    GHashTable *refused;    // the names that must not take link flags
    bool shares;            // one block in an included file is preferred to several
} Planner;

// Fills plan->appends, or fails with the obstacle. If the file is one that all Makefiles include,
// `included` is the scan of it alone; otherwise it is NULL.
bool choose_variables(FilePlan *plan, const Planner *planner, const Scan *included,
                      GError **obstacle);
