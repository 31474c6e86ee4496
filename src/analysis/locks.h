// The locks that threads waited for: who waited, and which function held the lock meanwhile.
#pragma once

#include "analysis/places.h"
#include "format/threads_format.h"

// A function that waited for a lock, or held it.
typedef struct {
    UserPlace place;      // the line that takes the lock
    const CallPath *path; // the one on which it had the most of that time; may be NULL
    uint64_t count;
    uint64_t ns;      // of a holder: its part of the waiters' time
    uint64_t most_ns; // of that, on `path` in one thread
} LockUser;

// One variable, or all the locks on the heap that the same function was the first to wait for.
typedef struct {
    char *name; // "table", "critical(sum)", "mutex of insert"
    ProfileLockKind kind;
    uint64_t waits;
    uint64_t wait_ns;
    GArray *waiters, *holders; // of LockUser, the most time first; there may be no holder
} Lock;

// Lock *, the most waiting first. Only the waits in or beneath `within`, unless that is NULL. The
// caller unrefs the array.
GPtrArray *locks_of(Profile *profile, const Function *within);

// The part of a waiter's time that a holder answers for.
uint64_t lock_waited_for(const Lock *lock, const LockUser *waiter, const LockUser *holder);

// "pthread_mutex_lock", "omp critical" ...
const char *lock_call(const Lock *lock);
