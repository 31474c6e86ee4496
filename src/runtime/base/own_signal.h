// The signal of our timers: the one that glibc keeps for pthread_cancel. A program can neither
// block it, wait for it nor set a handler for it, so it sees no difference, and its own timers
// work.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum { OWN_SIGNAL = __SIGRTMIN };

typedef enum { TIMER_FOR_SAMPLES, TIMER_FOR_ALARM } OwnTimer;

// From now on it leads to the sources' `signal` callbacks.
void own_signal_start(void);
void own_signal_stop(void);

// On any thread.
bool own_signal_is_being_handled(void);

static inline bool own_signal_is_from(const siginfo_t *info, OwnTimer purpose)
{
    return info->si_code == SI_TIMER && info->si_int == (int)purpose;
}

// Makes a timer that signals the calling thread, and gives the kernel's number for it.
bool own_timer_create(OwnTimer purpose, int *timer);

// Zeros stop it.
void own_timer_set(int timer, uint64_t first_ns, uint64_t period_ns);

// What the program's pending signals outside `blocked` would do to a system call that waits.
typedef enum {
    EFFECT_NONE,
    EFFECT_RESTARTS,  // a handler runs; the call goes on if the kernel can restart it
    EFFECT_INTERRUPTS // a handler runs, and the call fails with EINTR
} SignalEffect;
SignalEffect own_signal_others_pending(const sigset_t *blocked);
