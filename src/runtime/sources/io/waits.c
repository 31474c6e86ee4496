// Polls, and waits for threads, processes and signals. A sample cannot see blocked time, so each of
// these is timed.
#include "runtime/sources/io/timed.h"

#include "runtime/base/clock.h"
#include "runtime/base/own_signal.h"
#include "runtime/output/alarm.h"
#include "runtime/output/run.h"
#include "runtime/sources/locks/contention.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/ioctl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/types.h>
#include <threads.h>

// If the alarm cuts a wait short, it is repeated after the statement `shorten_timeout`.
#define WAIT_AFTER(prelude, shown, type, name, parameters, arguments, wants_alarm,                 \
                   shorten_timeout)                                                                \
    INTERPOSE(type, name, parameters)                                                              \
    {                                                                                              \
        prelude;                                                                                   \
        ProfwrapCall *call = TIMED_BEGIN(#shown, NODE_WAIT);                                       \
        if (wants_alarm)                                                                           \
            alarm_set(call);                                                                       \
        __attribute__((unused)) struct timespec shorter;                                           \
        type result;                                                                               \
        while ((result = REAL(name) arguments) == -1 && errno == EINTR && alarm_cut_short())       \
            shorten_timeout;                                                                       \
        profwrap_call_end(call, 0, 0);                                                             \
        return result;                                                                             \
    }

#define WAIT_AS(...) WAIT_AFTER((void)0, __VA_ARGS__)

// A wait with no timeout, or one that is a time of day.
#define WAIT(type, name, parameters, arguments)                                                    \
    WAIT_AS(name, type, name, parameters, arguments, true, continue)

// It releases its `mutex`, and so answers for those who have waited for that.
#define WAIT_FOR_CONDITION(name, parameters, arguments)                                            \
    WAIT_AFTER(contention_settle(mutex, __builtin_return_address(0), PROFWRAP_HERE), name, int,    \
               name, parameters, arguments, true, continue)

// These may have a `timeout` that is a length, and a set of `signals` to block or to wait for.
#define WAIT_MS(name, shown, parameters, arguments, signals)                                       \
    WAIT_AS(shown, int, name, parameters, arguments,                                               \
            (timeout < 0 || timeout > ALARM_PERIOD_MS) && lacks_own_signal(signals),               \
            timeout = shorten_ms(timeout))
#define WAIT_TIMESPEC(name, shown, parameters, arguments, signals)                                 \
    WAIT_AS(shown, int, name, parameters, arguments,                                               \
            (!timeout || alarm_is_needed_for(timeout->tv_sec, timeout->tv_nsec)) &&                \
                lacks_own_signal(signals),                                                         \
            timeout = shorten_timespec(timeout, &shorter))
#define WAIT_SIGNALS(name, parameters, arguments)                                                  \
    WAIT_AS(name, int, name, parameters, arguments, lacks_own_signal(signals), continue)

// libc's functions never put it into a set, but memset may.
static bool lacks_own_signal(const sigset_t *signals)
{
    return !signals || !(signals->__val[0] >> (OWN_SIGNAL - 1) & 1);
}

static int shorten_ms(int timeout)
{
    return timeout < 0 ? timeout : (int)elapsed(alarm_waited_ns() / NS_PER_MS, timeout);
}

static const struct timespec *shorten_timespec(const struct timespec *timeout,
                                               struct timespec *shorter)
{
    if (!timeout || timeout->tv_sec > UINT32_MAX)
        return timeout;
    *shorter = timespec_from_ns(elapsed(alarm_waited_ns(), timespec_to_ns(*timeout)));
    return shorter;
}

// clang-format off
WAIT_MS(poll, poll, (void *fds, nfds_t count, int timeout), (fds, count, timeout), NULL)
WAIT_MS(__poll_chk, poll, (void *fds, nfds_t count, int timeout, size_t room),
        (fds, count, timeout, room), NULL)
WAIT_TIMESPEC(ppoll, ppoll,
              (void *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask),
              (fds, count, timeout, mask), mask)
WAIT_TIMESPEC(__ppoll_chk, ppoll,
              (void *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask,
               size_t room),
              (fds, count, timeout, mask, room), mask)
// Linux shortens this timeout itself.
WAIT_AS(select, int, select, (int count, void *in, void *out, void *urgent, struct timeval *timeout),
        (count, in, out, urgent, timeout),
        !timeout || alarm_is_needed_for(timeout->tv_sec, timeout->tv_usec * 1000), continue)
WAIT_TIMESPEC(pselect, pselect,
              (int count, void *in, void *out, void *urgent, const struct timespec *timeout,
               const sigset_t *mask),
              (count, in, out, urgent, timeout, mask), mask)
WAIT_MS(epoll_wait, epoll_wait, (int fd, void *events, int count, int timeout),
        (fd, events, count, timeout), NULL)
WAIT_MS(epoll_pwait, epoll_pwait,
        (int fd, void *events, int count, int timeout, const sigset_t *mask),
        (fd, events, count, timeout, mask), mask)
#if __GLIBC_PREREQ(2, 35)
WAIT_TIMESPEC(epoll_pwait2, epoll_pwait2,
              (int fd, void *events, int count, const struct timespec *timeout,
               const sigset_t *mask),
              (fd, events, count, timeout, mask), mask)
#endif

WAIT(pid_t, wait, (int *status), (status))
WAIT(pid_t, waitpid, (pid_t pid, int *status, int flags), (pid, status, flags))
WAIT(int, waitid, (int type, id_t id, void *info, int flags), (type, id, info, flags))
WAIT(pid_t, wait3, (int *status, int flags, void *usage), (status, flags, usage))
WAIT(pid_t, wait4, (pid_t pid, int *status, int flags, void *usage), (pid, status, flags, usage))

WAIT(ssize_t, msgrcv, (int queue, void *message, size_t size, long type, int flags),
     (queue, message, size, type, flags))
WAIT(int, semop, (int set, void *operations, size_t count), (set, operations, count))

WAIT(int, pause, (void), ())
WAIT_SIGNALS(sigsuspend, (const sigset_t *signals), (signals))
WAIT_SIGNALS(sigwait, (const sigset_t *signals, int *signal), (signals, signal))
WAIT_SIGNALS(sigwaitinfo, (const sigset_t *signals, void *info), (signals, info))
WAIT_TIMESPEC(sigtimedwait, sigtimedwait,
              (const sigset_t *signals, void *info, const struct timespec *timeout),
              (signals, info, timeout), signals)

WAIT(int, pthread_join, (pthread_t thread, void **value), (thread, value))
WAIT(int, pthread_timedjoin_np, (pthread_t thread, void **value, const void *limit),
     (thread, value, limit))
WAIT(int, pthread_barrier_wait, (void *barrier), (barrier))
WAIT_FOR_CONDITION(pthread_cond_wait, (void *condition, void *mutex), (condition, mutex))
WAIT_FOR_CONDITION(pthread_cond_timedwait, (void *condition, void *mutex, const void *limit),
                   (condition, mutex, limit))
WAIT(int, pthread_rwlock_timedrdlock, (void *lock, const void *limit), (lock, limit))
WAIT(int, pthread_rwlock_timedwrlock, (void *lock, const void *limit), (lock, limit))
WAIT(int, sem_wait, (void *semaphore), (semaphore))
WAIT(int, sem_timedwait, (void *semaphore, const void *limit), (semaphore, limit))
WAIT(int, thrd_join, (thrd_t thread, int *value), (thread, value))
WAIT_FOR_CONDITION(cnd_wait, (void *condition, void *mutex), (condition, mutex))
WAIT_FOR_CONDITION(cnd_timedwait, (void *condition, void *mutex, const void *limit),
                   (condition, mutex, limit))
#if __GLIBC_PREREQ(2, 30)
WAIT_FOR_CONDITION(pthread_cond_clockwait,
                   (void *condition, void *mutex, clockid_t clock, const void *limit),
                   (condition, mutex, clock, limit))
WAIT(int, pthread_rwlock_clockrdlock, (void *lock, clockid_t clock, const void *limit),
     (lock, clock, limit))
WAIT(int, pthread_rwlock_clockwrlock, (void *lock, clockid_t clock, const void *limit),
     (lock, clock, limit))
WAIT(int, sem_clockwait, (void *semaphore, clockid_t clock, const void *limit),
     (semaphore, clock, limit))
#endif
// clang-format on

// libc starts the shell without any call that we could see, and waits on after a signal.
INTERPOSE(int, system, (const char *command))
{
    run_note_child();
    ProfwrapCall *call = TIMED_BEGIN("system", NODE_WAIT);
    alarm_set(call);
    int result = REAL(system)(command);
    profwrap_call_end(call, 0, 0);
    return result;
}

// A GPU's runtime waits for the device in its driver: AMD's (K), NVIDIA's (F) or a DRM one (d).
INTERPOSE(int, ioctl, (int fd, unsigned long request, void *argument))
{
    unsigned driver = _IOC_TYPE(request);
    if (driver != 'K' && driver != 'F' && driver != 'd')
        return REAL(ioctl)(fd, request, argument);
    ProfwrapCall *call = TIMED_BEGIN("ioctl (device)", NODE_WAIT);
    int result = REAL(ioctl)(fd, request, argument);
    profwrap_call_end(call, 0, 0);
    return result;
}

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
