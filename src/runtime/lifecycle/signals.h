// Writes the profile when a signal is about to end the program, which then dies of it as usual.
// The program never sees our handlers: sigaction and signal report what it set itself.
#pragma once

#include <signal.h>

void signals_start(void);

// What the pending signals outside `blocked` would do to a system call that waits.
typedef enum {
    EFFECT_NONE,
    EFFECT_RESTARTS,  // a handler runs; the call goes on if the kernel can restart it
    EFFECT_INTERRUPTS // a handler runs, and the call fails with EINTR
} SignalEffect;
SignalEffect signals_pending_effect(const sigset_t *blocked);
