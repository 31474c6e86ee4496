// Snapshots of a process that hangs, and so takes no samples. While its first thread (or, once that
// has ended, another) is in a call that may block for long, an alarm on the wall clock wakes it to
// look whether one is due.
//
// The alarm is a signal, so it is set only for calls where the program cannot tell: those that the
// kernel restarts, and those that their wrapper repeats as long as alarm_cut_short says so.
#pragma once

#include "format/callee.h"

#include <stdbool.h>

// Not a round figure, which would meet the program's own timers.
enum { ALARM_PERIOD_MS = 370 };

static inline bool alarm_is_needed_for(long seconds, long nanoseconds)
{
    return seconds || nanoseconds > ALARM_PERIOD_MS * 1000000L;
}

// Whether this is the thread that sets alarms, and may spend a few system calls on one now. Past
// 20,000 such calls a second, most go without.
bool alarm_is_affordable(void);

// For a call that has just begun; NULL is accepted. Leaves errno alone.
void alarm_set(const ProfwrapCall *call);

// After a call has failed with EINTR: whether the alarm alone was the cause. If so, errno is put
// back.
bool alarm_cut_short(void);

// For a timeout: how long the call has waited since it began, or since this was last asked.
uint64_t alarm_waited_ns(void);

// The call for which it is set, or NULL. However that call ends, alarm_clear must follow; on other
// threads it does nothing.
extern const ProfwrapCall *alarm_call __attribute__((visibility("hidden")));
void alarm_clear(void);
