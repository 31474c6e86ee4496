// The check after a build that claims to have succeeded.
#pragma once

#include "build/inventory.h"

// Fills in the result from the files. With `search`, a build that showed no files is judged by
// what lies in its folder.
void outcome_judge(Inventory *inventory, bool search, BuildResult *result);
