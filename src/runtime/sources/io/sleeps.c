// Sleeps, which a sample cannot see. As in glibc, each of them is a clock_nanosleep.
#include "runtime/sources/io/timed.h"

#include "runtime/base/clock.h"
#include "runtime/output/alarm.h"

#include <errno.h>
#include <time.h>

static int sleep_on(ProfwrapCall *call, clockid_t clock, int flags, const struct timespec *time,
                    struct timespec *left);

INTERPOSE(int, clock_nanosleep,
          (clockid_t clock, int flags, const struct timespec *time, struct timespec *left))
{
    return sleep_on(TIMED_BEGIN("clock_nanosleep", NODE_WAIT), clock, flags, time, left);
}

// Ends the call, and returns an error number.
static int sleep_on(ProfwrapCall *call, clockid_t clock, int flags, const struct timespec *time,
                    struct timespec *left)
{
    if (time && alarm_is_needed_for(time->tv_sec, time->tv_nsec))
        alarm_set(call);
    bool is_relative = !(flags & TIMER_ABSTIME);
    struct timespec rest;
    int error;
    while ((error = REAL(clock_nanosleep)(clock, flags, time, &rest)) == EINTR && alarm_cut_short())
        time = is_relative ? &rest : time;
    if (error == EINTR && is_relative && left)
        *left = rest;
    profwrap_call_end(call, 0, 0);
    return error;
}

// Returns 0, or -1 with errno set.
static int sleep_for(ProfwrapCall *call, const struct timespec *time, struct timespec *left)
{
    int error = sleep_on(call, CLOCK_REALTIME, 0, time, left);
    if (error)
        errno = error;
    return error ? -1 : 0;
}

INTERPOSE(int, nanosleep, (const struct timespec *time, struct timespec *left))
{
    return sleep_for(TIMED_BEGIN("nanosleep", NODE_WAIT), time, left);
}

INTERPOSE(int, usleep, (useconds_t microseconds))
{
    struct timespec time = timespec_from_ns(microseconds * UINT64_C(1000));
    return sleep_for(TIMED_BEGIN("usleep", NODE_WAIT), &time, NULL);
}

INTERPOSE(unsigned, sleep, (unsigned seconds))
{
    struct timespec time = {.tv_sec = seconds};
    return sleep_for(TIMED_BEGIN("sleep", NODE_WAIT), &time, &time) ? time.tv_sec : 0;
}

INTERPOSE(int, thrd_sleep, (const struct timespec *time, struct timespec *left))
{
    int error = sleep_on(TIMED_BEGIN("thrd_sleep", NODE_WAIT), CLOCK_REALTIME, 0, time, left);
    return !error ? 0 : error == EINTR ? -1 : -2;
}
