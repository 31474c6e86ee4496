// The kernel's task clock, through perf_event_open: it signals the calling thread after each period
// of its CPU time, free of the kernel's tick. Periods that end in the kernel send no signal, so no
// system call is ever interrupted. The program sees no descriptor: a mapped page keeps it alive.
//
// A clock is good for a set number of signals. If a thread blocked them with a raw system call, an
// endless series would fill the queue, and the kernel would send a fatal SIGIO.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

// Returns the page, or NULL with errno set.
void *task_clock_open(uint64_t period_ns, unsigned signals);
void task_clock_close(void *page);

static inline bool task_clock_sent(const siginfo_t *info)
{
    return info->si_code == POLL_IN || info->si_code == POLL_HUP;
}

static inline bool task_clock_sent_last(const siginfo_t *info)
{
    return info->si_code == POLL_HUP;
}
