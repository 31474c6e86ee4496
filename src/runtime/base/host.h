// Mends the loader's bindings where we are in the wrong place in its search order.
//
// Under a plain program that has loaded an instrumented library, libc comes before us. That program
// would see our signal handlers, and exit or confine itself without our knowing; so the names of
// the vital interposers are bound to us.
//
// Under prof-run we come before the project's libraries, where `daemon` or `pause` may be a
// variable; so such a name is bound to that library again.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The first case. Valid once interpose_start has run.
bool host_bypasses_us(void);

// Acts on the files that are loaded, and on those to come.
void host_rebind(void);

// Gives the address to put into a slot that is bound to another file's symbol, or will be at its
// first use; 0 leaves it alone.
typedef uintptr_t SlotChooser(const char *name, const uintptr_t *slot);

// Offers it each such slot of the files that are loaded.
void host_rebind_slots(SlotChooser *choose);
