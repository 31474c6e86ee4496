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

void own_signal_start(void);

// Makes a timer that signals the calling thread, and gives the kernel's number for it.
bool own_timer_create(OwnTimer purpose, int *timer);

// Zeros stop it.
void own_timer_set(int timer, uint64_t first_ns, uint64_t period_ns);
