// Partial profiles, for a process that is killed outright or is looked at while it runs. One is due
// after a quarter of a second, then at growing intervals of up to half a minute, before the first
// wait, and when prof-report asks. They are written by whichever thread next takes a sample, calls
// a library or is woken by alarm.h, since a thread of our own would change how the program behaves.
#pragma once

#include "runtime/record/thread.h"

typedef struct {
    uint64_t look_tick; // when to look again whether one is due
    bool has_one;
} Snapshots;

extern Snapshots snapshots;

void snapshots_start(void);

bool snapshots_look(uint64_t tick);

// If so, the caller should take one. Leaves errno alone.
static inline bool snapshot_is_due(uint64_t tick, bool is_before_wait)
{
    return (tick >= snapshots.look_tick && snapshots_look(tick)) ||
           (is_before_wait && !snapshots.has_one);
}

// Roughly, and unless prof-report asks.
uint64_t snapshots_ns_until_due(void);

// Needs the claim. The time that it takes counts as overhead.
void snapshot_take(Thread *thread);

// The time that it takes is part of the wait.
void snapshot_take_while_waiting(void);

// For a call that is about to block where no alarm may wake it. On average this takes one a second
// at most.
void snapshot_before_blind_wait(void);
