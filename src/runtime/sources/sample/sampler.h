// Samples each thread with a timer on its CPU time, which never interrupts a sleep.
#pragma once

#include "runtime/record/thread.h"

#include <ucontext.h>

void sampler_start_thread(Thread *thread);
void sampler_stop_thread(Thread *thread);

// For the signal's handler.
void sampler_take_sample(const ucontext_t *context);

// Keeps the time since the last sample out of the next one.
void sampler_skip(Thread *thread);

void sampler_place_library_time(Thread *thread);

// For the library call in the top frame, which has just ended. Samples cannot see the time that
// it slept, so library time is placed by the millisecond, at the call that completes one.
static inline void sampler_add_library_call(Thread *thread, uint64_t ticks)
{
    Samples *samples = &thread->samples;
    samples->library_ticks += ticks;
    samples->library_sleeps += ticks >= 10 * NOMINAL_TICKS_PER_US;
    samples->unplaced_library_ticks += ticks;
    if (samples->unplaced_library_ticks >= 1000 * NOMINAL_TICKS_PER_US)
        sampler_place_library_time(thread);
}

// At most how long the thread has slept outside timed library calls, up to `now`.
uint64_t sampler_hidden_wait_ns(const Thread *thread, Moment now);
