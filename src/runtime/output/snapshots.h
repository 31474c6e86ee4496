// Partial profiles, for a process that is killed outright. One is due after a quarter of a second,
// then at growing intervals of up to half a minute, and before the first wait. They are written by
// whichever thread next takes a sample, calls a library or is woken by alarm.h, since a thread of
// our own would change how the program behaves.
#pragma once

#include "runtime/record/thread.h"

typedef struct {
    uint64_t due_tick;
    bool has_one;
} Snapshots;

extern Snapshots snapshots;

void snapshots_start(void);

static inline bool snapshot_is_due(uint64_t tick, bool is_before_wait)
{
    return tick >= snapshots.due_tick || (is_before_wait && !snapshots.has_one);
}

uint64_t snapshots_ns_until_due(void);

// Needs the claim. The time that it takes counts as overhead.
void snapshot_take(Thread *thread);

// The time that it takes is part of the wait.
void snapshot_take_while_waiting(void);
