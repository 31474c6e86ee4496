#include "runtime/sources/io/raw_waits.h"

#include "runtime/output/alarm.h"
#include "runtime/output/snapshots.h"
#include "runtime/sources/io/timed.h"

#include <errno.h>
#include <linux/futex.h>

bool raw_call_may_wait(long number, const long *arguments)
{
    switch (number) {
    case SYS_futex:
        return (int)(arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT ||
               (int)(arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
#ifdef SYS_pause
    case SYS_pause:
    case SYS_poll:
    case SYS_epoll_wait:
#endif
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_ppoll:
    case SYS_epoll_pwait:
    case SYS_io_getevents:
        return true;
    default:
        return false;
    }
}

long raw_call_wait(long (*call)(long, ...), long number, const long *with, void *here)
{
    static const ProfwrapCallee futex = {"futex", NODE_WAIT}, other = {"syscall (wait)", NODE_WAIT};
    bool is_futex = number == SYS_futex;
    ProfwrapCall *timed = io_muted ? NULL : profwrap_call_begin(is_futex ? &futex : &other, here);
    // Only FUTEX_WAIT's timeout is a length, which would start again.
    if (is_futex && (!with[3] || (int)(with[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET))
        alarm_set(timed);
    else if (timed && alarm_is_affordable())
        snapshot_before_blind_wait();
    long result;
    do
        result = call(number, with[0], with[1], with[2], with[3], with[4], with[5]);
    while (result == -1 && errno == EINTR && alarm_cut_short());
    profwrap_call_end(timed, 0, 0);
    return result;
}
