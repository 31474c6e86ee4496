// Chooses, for one file, the variables that the profiler's flags are appended to.
#pragma once

#include "makefile/plan.h"

// Whether the command needs this slot's flags.
bool slot_serves(Slot slot, const CompilerCommand *command);

// Fills plan->appends, or fails with the obstacle. If the file is one that all Makefiles include,
// `included` is the survey of it alone; otherwise it is NULL.
bool choose_variables(FilePlan *plan, const Planner *planner, const Survey *included,
                      GError **obstacle);
