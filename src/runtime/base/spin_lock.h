// A lock for short updates of the runtime's tables. It never waits for good, since its holder may
// be the code that a signal handler interrupted, or may have left by longjmp.
#pragma once

#include "runtime/base/old_libc.h"
#include "runtime/base/system_call.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const void *holder;
} SpinLock;

// Returns false if the lock could not be had.
static inline bool spin_lock_take(SpinLock *lock)
{
    enum { PATIENCE = 1000000 };
    const void *self = __builtin_thread_pointer();
    if (__libc_single_threaded && !lock->holder) {
        lock->holder = self;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        return true;
    }
    for (int tries = 0; tries < PATIENCE; tries++) {
        const void *holder = NULL;
        if (__atomic_compare_exchange_n(&lock->holder, &holder, self, false, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return true;
        if (holder == self)
            break;
        system_call(SYS_sched_yield);
    }
    return false;
}

static inline void spin_lock_release(SpinLock *lock)
{
    __atomic_store_n(&lock->holder, NULL, __ATOMIC_RELEASE);
}

// Adds to a counter that threads share.
#define SHARED_ADD(counter, amount)                                                                \
    (__libc_single_threaded ? (void)((counter) += (amount))                                        \
                            : (void)__atomic_fetch_add(&(counter), (amount), __ATOMIC_RELAXED))
