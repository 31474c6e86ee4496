// Partial profiles, for a process that is killed outright. One is due after a quarter of a second,
// then at growing intervals of up to half a minute, and before the first wait. They are written by
// whichever thread next takes a sample or calls a library, since a thread of our own would change
// how the program behaves.
#pragma once

#include "runtime/record/thread.h"

struct snapshots {
    uint64_t due_tick;
    bool has_one, was_early;
};

extern struct snapshots snapshots;

void snapshots_start(void);

static inline bool snapshot_is_due(uint64_t tick, bool is_before_wait)
{
    return tick >= snapshots.due_tick || (is_before_wait && !snapshots.has_one);
}

// If the next one would fall due during a sleep of this length, makes it due now. Two in a row are
// never early, since a signal may cut the sleep short.
void snapshots_expect_sleep(uint64_t seconds);

// Needs the claim. The time that it takes counts as overhead.
void snapshot_take(struct thread *thread);
