// What kind of time a thread has spent, from the kernel's figures: on a processor, blocked, or
// runnable without one. They are read at each sample, and whenever an owner has had the thread for
// long enough to have slept. The thread's totals become its values. All but the last need the
// claim.
#pragma once

#include "runtime/record/thread.h"

#define LONG_STRETCH_TICKS (100 * NOMINAL_TICKS_PER_US)

// Takes a reading, and charges the time off the processor since the one before to the owner.
void usage_charge(Thread *thread);

// The same, but only if the thread has been switched out since, which is cheaper to learn.
void usage_charge_if_switched(Thread *thread);

// The same as usage_charge, but returns the owner's blocked time for the caller to place.
uint64_t usage_take_blocked(Thread *thread);

// Places such time with the owner.
void usage_give_blocked(Thread *thread, uint64_t ns);

// Starts the clocks anew, so that the time since `last_tick` belongs to nobody.
void usage_restart(Thread *thread);

// For how long any thread of this process has been off the processor since its latest reading.
uint64_t usage_pending_off_ns(const Thread *thread, Moment now);
