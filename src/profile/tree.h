// The merged call paths.
#pragma once

#include "profile/profile.h"

void tree_init(Profile *profile);

// The path of a call from `parent`. NULL for a NULL function, and for one that is new after the
// merge. Past the limits on paths and depth, it hangs under the root.
CallPath *tree_child(Profile *profile, CallPath *parent, Function *function);

// Links each path to its children, the costliest first.
void tree_link(Profile *profile);
