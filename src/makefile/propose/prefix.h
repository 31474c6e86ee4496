// Chooses, for one file, the compiler variables that get a prefix, as they would get ccache.
#pragma once

#include "makefile/propose/choice.h"

// Fills plan->prefixed, or fails with the obstacle. `is_included` says that all Makefiles include
// the file.
bool choose_prefixed(FilePlan *plan, const Planner *planner, bool is_included, GError **obstacle);

// Whether in `adapted` each compiler, linker and stripper has the prefix, and nothing else differs.
// `prefixes` are its spellings, of which the first is a part of the others.
bool prefix_holds(const ProbedBuild *plain, const Probe *adapted, const char *const *prefixes,
                  GError **obstacle);
