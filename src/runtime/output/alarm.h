// Snapshots of a process that hangs, and so takes no samples. While its first thread is in a call
// that may block for long, an alarm on the wall clock wakes it whenever one is due.
//
// The alarm is a signal, so it is set only for calls where the program cannot tell: those that the
// kernel restarts, and those that their wrapper repeats as long as alarm_cut_short says so.
#pragma once

#include "runtime/sources/calls.h"

#include <stdbool.h>
#include <ucontext.h>

// For a call that has just begun; NULL is accepted. Setting and clearing take a system call each,
// so past 20,000 such calls a second, most go without. Leaves errno alone.
void alarm_set(const ProfwrapCall *call);

// After a call has failed with EINTR: whether the alarm alone was the cause. If so, errno is put
// back.
bool alarm_cut_short(void);

// For a timeout: how long the call has waited since it began, or since this was last asked.
uint64_t alarm_waited_ns(void);

// The call for which it is set, or NULL. However that call ends, alarm_clear must follow.
extern const ProfwrapCall *alarm_call __attribute__((visibility("hidden")));
void alarm_clear(void);
