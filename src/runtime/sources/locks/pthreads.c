// The locks of POSIX and C11 threads. Only a wait is recorded: a lock is first tried.
#include "runtime/output/alarm.h"
#include "runtime/sources/io/timed.h"
#include "runtime/sources/locks/contention.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <threads.h>

// glibc's trylock keeps hold of a robust mutex that it finds beyond recovery, so the next to lock
// it would wait for ever. Its lock lets go.
static __attribute__((noinline, cold)) int let_go_if_kept(void *mutex)
{
    int saved_errno = errno, *word = &((pthread_mutex_t *)mutex)->__data.__lock;
    if ((__atomic_load_n(word, __ATOMIC_RELAXED) & FUTEX_TID_MASK) == system_call(SYS_gettid) &&
        __atomic_exchange_n(word, 0, __ATOMIC_RELEASE) & FUTEX_WAITERS)
        system_call(SYS_futex, word, FUTEX_WAKE, INT_MAX);
    errno = saved_errno;
    return ENOTRECOVERABLE;
}

// Where `at_once` shows that the lock is free, it is not even tried.
#define LOCK(name, Type, kind, try_name, busy, at_once)                                            \
    INTERPOSE(int, name, (Type * lock))                                                            \
    {                                                                                              \
        if (at_once)                                                                               \
            return REAL(name)(lock);                                                               \
        contention_note_taker((const void *)lock, __builtin_return_address(0));                    \
        int result = LIBC(try_name)(lock);                                                         \
        if (__builtin_expect(result == 0, 1))                                                      \
            return 0;                                                                              \
        if (result == ENOTRECOVERABLE)                                                             \
            return let_go_if_kept((void *)lock);                                                   \
        if (result != (busy))                                                                      \
            return result;                                                                         \
        static const ProfwrapCallee callee = {#name " (contended)", NODE_WAIT};                    \
        if (io_muted)                                                                              \
            return REAL(name)(lock);                                                               \
        LockWait wait = contention_begin((const void *)lock, kind, __builtin_return_address(0),    \
                                         PROFWRAP_HERE);                                           \
        ProfwrapCall *call = profwrap_call_begin(&callee, PROFWRAP_HERE);                          \
        alarm_set(call);                                                                           \
        result = REAL(name)(lock);                                                                 \
        contention_end(&wait);                                                                     \
        profwrap_call_end(call, 0, 0);                                                             \
        return result;                                                                             \
    }

// Trying it first would skip the checks of the limit, so each call is timed, and the mutex's own
// word tells whether it is taken.
#define TIMED_LOCK(name, parameters, arguments)                                                    \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        contention_note_taker(lock, __builtin_return_address(0));                                  \
        LockWait wait = {0};                                                                       \
        if (!io_muted &&                                                                           \
            __atomic_load_n(&((pthread_mutex_t *)lock)->__data.__lock, __ATOMIC_RELAXED))          \
            wait = contention_begin(lock, LOCK_MUTEX, __builtin_return_address(0), PROFWRAP_HERE); \
        ProfwrapCall *call = TIMED_BEGIN(#name, NODE_WAIT);                                        \
        alarm_set(call);                                                                           \
        int result = REAL(name) arguments;                                                         \
        contention_end(&wait);                                                                     \
        profwrap_call_end(call, 0, 0);                                                             \
        return result;                                                                             \
    }

#define UNLOCK(name, Type)                                                                         \
    static int release_by_##name(Type *lock);                                                      \
    INTERPOSE(int, name, (Type * lock))                                                            \
    {                                                                                              \
        if (__builtin_expect(contention_is_possible((const void *)lock), 0))                       \
            return release_by_##name(lock);                                                        \
        return REAL(name)(lock);                                                                   \
    }                                                                                              \
    static __attribute__((noinline)) int release_by_##name(Type *lock)                             \
    {                                                                                              \
        LockDebt debt = contention_take_debt((const void *)lock);                                  \
        int result = REAL(name)(lock);                                                             \
        contention_charge(&debt, __builtin_return_address(0), PROFWRAP_HERE);                      \
        return result;                                                                             \
    }

// With one thread, locking needs no atomic instruction, but trying does.
LOCK(pthread_mutex_lock, pthread_mutex_t, LOCK_MUTEX, pthread_mutex_trylock, EBUSY,
     __libc_single_threaded && !lock->__data.__lock)
LOCK(pthread_rwlock_rdlock, pthread_rwlock_t, LOCK_READ_WRITE, pthread_rwlock_tryrdlock, EBUSY,
     false)
LOCK(pthread_rwlock_wrlock, pthread_rwlock_t, LOCK_READ_WRITE, pthread_rwlock_trywrlock, EBUSY,
     false)
LOCK(pthread_spin_lock, pthread_spinlock_t, LOCK_SPIN, pthread_spin_trylock, EBUSY, false)
LOCK(mtx_lock, mtx_t, LOCK_MUTEX, mtx_trylock, thrd_busy, false)

// clang-format off
TIMED_LOCK(pthread_mutex_timedlock, (void *lock, const void *limit), (lock, limit))
TIMED_LOCK(mtx_timedlock, (void *lock, const void *limit), (lock, limit))
#if __GLIBC_PREREQ(2, 30)
TIMED_LOCK(pthread_mutex_clocklock, (void *lock, clockid_t clock, const void *limit),
           (lock, clock, limit))
#endif
// clang-format on

UNLOCK(pthread_mutex_unlock, pthread_mutex_t)
UNLOCK(pthread_rwlock_unlock, pthread_rwlock_t)
UNLOCK(pthread_spin_unlock, pthread_spinlock_t)
UNLOCK(mtx_unlock, mtx_t)
