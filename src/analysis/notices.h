// What a reader must know about a run as a whole.
#pragma once

#include "analysis/work.h"

// Adds to the profile's notices: which ranks are missing (if `all_ranks` were wanted), which
// processes ended badly, which limits were reached, and how a better profile can be had. Marks the
// profile as incomplete if it is. `runs` are what it was read from.
void notices_add(const Work *work, char *const *runs, bool all_ranks);
