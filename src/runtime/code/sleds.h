// clang has no exit hook that leaves tail calls and naked functions alone. So its functions come
// with no-ops: a patchable entry before the call of the entry hook, and an XRay sled at each exit.
// When a file is loaded, they become what GCC's functions have: a room, and calls of the exit hook.
#pragma once

#include "runtime/code/modules.h"

// For a module none of whose code is running. Without success, its functions have no exit hooks.
void sleds_fill(Module *module);
