// Who waits for a lock, and who is to blame. Waiters run up a debt on their lock, and whoever
// releases it is charged with what has built up since the release before. A free lock costs a store
// when it is taken, and a load when it is released.
#pragma once

#include "format/threads_format.h"
#include "runtime/base/hash.h"

#include <stdbool.h>

typedef struct WaitedLock WaitedLock;

enum { WAITER_HASH_BITS = 11, HELD_HASH_BITS = 3 };

// How many threads wait for the locks with each hash.
extern uint16_t contention_waiters[1 << WAITER_HASH_BITS] __attribute__((visibility("hidden")));

typedef struct {
    // The calls by which it took its latest locks. A release may be a tail jump, or in a
    // destructor.
    struct {
        const void *lock, *return_address;
    } held[1 << HELD_HASH_BITS];
    uint64_t waited_ticks; // in all
} ThreadLocks;
extern __thread ThreadLocks thread_locks
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

// Before each attempt to take a lock.
static inline void contention_note_taker(const void *lock, const void *return_address)
{
    unsigned index = hash_number((uintptr_t)lock, HELD_HASH_BITS);
    thread_locks.held[index].lock = lock;
    thread_locks.held[index].return_address = return_address;
}

static inline bool contention_is_possible(const void *lock)
{
    return __atomic_load_n(&contention_waiters[hash_number((uintptr_t)lock, WAITER_HASH_BITS)],
                           __ATOMIC_RELAXED);
}

typedef struct {
    const void *address;
    WaitedLock *lock;
    struct LockSite *site;
    uint64_t start;
} LockWait;

// Around the wait for a lock that was found taken. `here` is the PROFWRAP_HERE of the function
// that the program called. These functions leave errno alone.
LockWait contention_begin(const void *lock, ProfileLockKind kind, const void *return_address,
                          void *here);
void contention_end(const LockWait *wait);

typedef struct {
    WaitedLock *lock; // NULL if nobody has waited
    const void *taker;
    uint64_t ticks;
} LockDebt;

// Before and after the release, if contention is possible: the slow half must not prolong the hold.
LockDebt contention_take_debt(const void *lock);
void contention_charge(const LockDebt *debt, const void *return_address, void *here);

// Both at once, before a call that releases the lock and then waits.
static inline void contention_settle(const void *lock, const void *return_address, void *here)
{
    if (__builtin_expect(contention_is_possible(lock), 0)) {
        LockDebt debt = contention_take_debt(lock);
        contention_charge(&debt, return_address, here);
    }
}
