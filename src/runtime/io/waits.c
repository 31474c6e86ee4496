// Sleeps, polls, and waits for threads, processes and signals. A sample cannot see blocked time, so
// each of these is timed.
#include "runtime/io/timed.h"

#include "runtime/output/snapshots.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/types.h>
#include <threads.h>

#define WAIT(type, name, parameters, arguments)                                                    \
    TIMED(NODE_WAIT, type, name, #name, parameters, arguments)

// A wait whose length is known. The program may be killed before it is over.
#define SLEEP(type, name, parameters, arguments, whole_seconds)                                    \
    INTERPOSE_LIBC(type, name, parameters)                                                         \
    {                                                                                              \
        snapshots_expect_sleep(whole_seconds);                                                     \
        struct profwrap_call *call = TIMED_BEGIN(#name, NODE_WAIT);                                \
        type result = REAL(name) arguments;                                                        \
        profwrap_call_end(call, 0, 0);                                                             \
        return result;                                                                             \
    }

// clang-format off
SLEEP(unsigned, sleep, (unsigned seconds), (seconds), seconds)
SLEEP(int, usleep, (useconds_t microseconds), (microseconds), microseconds / 1000000)
SLEEP(int, nanosleep, (const struct timespec *time, void *left), (time, left),
      time ? time->tv_sec : 0)
SLEEP(int, pause, (void), (), UINT64_MAX)
WAIT(int, clock_nanosleep, (clockid_t clock, int flags, const void *time, void *left),
     (clock, flags, time, left))
WAIT(int, thrd_sleep, (const void *time, void *left), (time, left))

WAIT(int, poll, (void *fds, nfds_t count, int timeout), (fds, count, timeout))
WAIT(int, ppoll, (void *fds, nfds_t count, const void *timeout, const void *mask),
     (fds, count, timeout, mask))
TIMED(NODE_WAIT, int, __poll_chk, "poll", (void *fds, nfds_t count, int timeout, size_t room),
      (fds, count, timeout, room))
TIMED(NODE_WAIT, int, __ppoll_chk, "ppoll",
      (void *fds, nfds_t count, const void *timeout, const void *mask, size_t room),
      (fds, count, timeout, mask, room))
WAIT(int, select, (int count, void *in, void *out, void *urgent, void *timeout),
     (count, in, out, urgent, timeout))
WAIT(int, pselect,
     (int count, void *in, void *out, void *urgent, const void *timeout, const void *mask),
     (count, in, out, urgent, timeout, mask))
WAIT(int, epoll_wait, (int fd, void *events, int count, int timeout), (fd, events, count, timeout))
WAIT(int, epoll_pwait, (int fd, void *events, int count, int timeout, const void *mask),
     (fd, events, count, timeout, mask))
#if __GLIBC_PREREQ(2, 35)
WAIT(int, epoll_pwait2, (int fd, void *events, int count, const void *timeout, const void *mask),
     (fd, events, count, timeout, mask))
#endif

WAIT(pid_t, wait, (int *status), (status))
WAIT(pid_t, waitpid, (pid_t pid, int *status, int flags), (pid, status, flags))
WAIT(int, waitid, (int type, id_t id, void *info, int flags), (type, id, info, flags))
WAIT(pid_t, wait3, (int *status, int flags, void *usage), (status, flags, usage))
WAIT(pid_t, wait4, (pid_t pid, int *status, int flags, void *usage), (pid, status, flags, usage))
WAIT(int, system, (const char *command), (command))

WAIT(int, sigsuspend, (const void *mask), (mask))
WAIT(int, sigwait, (const void *set, int *signal), (set, signal))
WAIT(int, sigwaitinfo, (const void *set, void *info), (set, info))
WAIT(int, sigtimedwait, (const void *set, void *info, const void *timeout), (set, info, timeout))

WAIT(int, pthread_join, (pthread_t thread, void **value), (thread, value))
WAIT(int, pthread_timedjoin_np, (pthread_t thread, void **value, const void *limit),
     (thread, value, limit))
WAIT(int, pthread_barrier_wait, (void *barrier), (barrier))
WAIT(int, pthread_cond_wait, (void *condition, void *mutex), (condition, mutex))
WAIT(int, pthread_cond_timedwait, (void *condition, void *mutex, const void *limit),
     (condition, mutex, limit))
WAIT(int, pthread_mutex_timedlock, (void *mutex, const void *limit), (mutex, limit))
WAIT(int, pthread_rwlock_timedrdlock, (void *lock, const void *limit), (lock, limit))
WAIT(int, pthread_rwlock_timedwrlock, (void *lock, const void *limit), (lock, limit))
WAIT(int, sem_wait, (void *semaphore), (semaphore))
WAIT(int, sem_timedwait, (void *semaphore, const void *limit), (semaphore, limit))
WAIT(int, thrd_join, (thrd_t thread, int *value), (thread, value))
WAIT(int, cnd_wait, (void *condition, void *mutex), (condition, mutex))
WAIT(int, cnd_timedwait, (void *condition, void *mutex, const void *limit),
     (condition, mutex, limit))
WAIT(int, mtx_timedlock, (void *mutex, const void *limit), (mutex, limit))
#if __GLIBC_PREREQ(2, 30)
WAIT(int, pthread_cond_clockwait,
     (void *condition, void *mutex, clockid_t clock, const void *limit),
     (condition, mutex, clock, limit))
WAIT(int, pthread_mutex_clocklock, (void *mutex, clockid_t clock, const void *limit),
     (mutex, clock, limit))
WAIT(int, pthread_rwlock_clockrdlock, (void *lock, clockid_t clock, const void *limit),
     (lock, clock, limit))
WAIT(int, pthread_rwlock_clockwrlock, (void *lock, clockid_t clock, const void *limit),
     (lock, clock, limit))
WAIT(int, sem_clockwait, (void *semaphore, clockid_t clock, const void *limit),
     (semaphore, clock, limit))
#endif
// clang-format on

// A lock that is free is taken with no recording at all. Unless `at_once` shows that, `try_name`
// finds out.
#define LOCK(name, lock_type, try_name, busy, at_once)                                             \
    REACH_LIBC(try_name)                                                                           \
    INTERPOSE_LIBC(int, name, (lock_type * lock))                                                  \
    {                                                                                              \
        if (at_once)                                                                               \
            return REAL(name)(lock);                                                               \
        int result = LIBC(try_name)(lock);                                                         \
        if (result != (busy))                                                                      \
            return result;                                                                         \
        struct profwrap_call *call = TIMED_BEGIN(#name " (contended)", NODE_WAIT);                 \
        result = REAL(name)(lock);                                                                 \
        profwrap_call_end(call, 0, 0);                                                             \
        return result;                                                                             \
    }

// With one thread, locking needs no atomic instruction, but trying does.
LOCK(pthread_mutex_lock, pthread_mutex_t, pthread_mutex_trylock, EBUSY,
     __libc_single_threaded && !lock->__data.__lock)
LOCK(pthread_rwlock_rdlock, pthread_rwlock_t, pthread_rwlock_tryrdlock, EBUSY, false)
LOCK(pthread_rwlock_wrlock, pthread_rwlock_t, pthread_rwlock_trywrlock, EBUSY, false)
LOCK(mtx_lock, mtx_t, mtx_trylock, thrd_busy, false)

#if !defined(RUNTIME_STATIC) && defined(__x86_64__) && !__GLIBC_PREREQ(2, 36)
// Before glibc 2.36, a look-up without a version finds the condition variables of 2002, whose
// layout differs.
__attribute__((constructor(101))) static void choose_condition_variables(void)
{
    interposer_pthread_cond_wait.next = dlvsym(RTLD_NEXT, "pthread_cond_wait", "GLIBC_2.3.2");
    interposer_pthread_cond_timedwait.next =
        dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
}
#endif
