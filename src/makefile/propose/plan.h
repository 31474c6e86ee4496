// Plans which files get a block, and which variables each changes.
#pragma once

#include "makefile/propose/choice.h"

// The most Makefiles that get a block each. With more, one block is the better edit.
enum { MAX_FILES = 4 };

// Fails if flags, or a prefix, cannot do for some call or goal, whatever the variables.
Planner *planner_new(const ProbedBuild *build, const Scan *scan, bool uses_prefix,
                     OriginKind origin_kind, GError **obstacle);
void planner_free(Planner *planner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Planner, planner_free)

// An array of FilePlan, with the top Makefile's first. Fails if they cannot reach every
// compile and link, now and with other variables on make's command line.
GArray *plan_files(Planner *planner, GError **obstacle);

// Has later plans give each Makefile its own block. False if the last did not choose to share one.
bool plan_refuse_sharing(Planner *planner);

// Keeps later plans from the variable by which these gave the call its link flags, which may stand
// in the wrong place. False if there is none.
bool plan_refuse_link(Planner *planner, const GArray *plans, const ProbedCall *call);
