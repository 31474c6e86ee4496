#include "analysis/idle.h"

#include "profile/split.h"

#include <glib.h>

// A thread that sleeps for more than this share of its life only keeps time. So does a server's
// thread that sleeps for the lesser share of the whole run, and waits for nothing else.
enum { TIMEKEEPER_PERCENT = 90, HOUSEKEEPER_PERCENT = 50 };
// A standstill below this share of the wall time is start-up, exit and waking up.
enum { NEGLIGIBLE_PERCENT = 1 };

static const char *const calls[WAIT_CAUSES] = {
    [WAIT_REQUEST] = "accept accept4 epoll_wait epoll_pwait epoll_pwait2",
    [WAIT_TIMER] = "sleep usleep nanosleep clock_nanosleep thrd_sleep (blocked)",
    [WAIT_DESCRIPTOR] = "poll ppoll select pselect msgrcv",
    [WAIT_PIPE] = "",
    [WAIT_CHILD] = "wait waitpid waitid wait3 wait4 system pclose",
    [WAIT_THREAD] = ("pthread_join pthread_timedjoin_np pthread_clockjoin_np thrd_join "
                     "pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait cnd_wait "
                     "cnd_timedwait sem_wait sem_timedwait sem_clockwait futex "
                     "pause sigsuspend sigwait sigwaitinfo sigtimedwait"),
};

WaitCause wait_cause_of(const char *call)
{
    // A read that waits for a socket's peer, and a wait through syscall().
    if (g_str_has_suffix(call, " (idle)") || g_str_has_suffix(call, " (wait)"))
        return WAIT_DESCRIPTOR;
    for (WaitCause cause = WAIT_REQUEST; cause < WAIT_CAUSES; cause++) {
        g_auto(GStrv) names = g_strsplit(calls[cause], " ", -1);
        if (g_strv_contains((const char *const *)names, call))
            return cause;
    }
    return WAIT_CONTENTION;
}

ProfileFileOperation wait_transfer_of(const char *call)
{
    if (strstr(call, "read") || strstr(call, "get") || strstr(call, "scanf"))
        return FILE_READ;
    bool writes = strstr(call, "write") || strstr(call, "put") || strstr(call, "printf") ||
                  strstr(call, "flush");
    return writes ? FILE_WRITE : FILE_OTHER;
}

bool wait_accepts(const char *call)
{
    return g_str_equal(call, "accept") || g_str_equal(call, "accept4");
}

static uint64_t occupied_ns(const ThreadWaits *thread)
{
    uint64_t ns = thread->all_ns;
    for (WaitCause cause = WAIT_REQUEST; cause < WAIT_CAUSES; cause++)
        ns = less(ns, thread->idle_ns[cause]);
    return ns;
}

static void presume_idle(ThreadWaits *thread, uint64_t wall_ns, bool in_server)
{
    uint64_t timer_ns = thread->waited_ns[WAIT_TIMER], all_waits_ns = 0;
    for (WaitCause cause = WAIT_REQUEST; cause < WAIT_CAUSES; cause++)
        all_waits_ns += thread->idle_ns[cause] = thread->waited_ns[cause];
    bool keeps_house = in_server && timer_ns > wall_ns / 100 * HOUSEKEEPER_PERCENT &&
                       all_waits_ns - timer_ns < wall_ns / 100 * NEGLIGIBLE_PERCENT;
    if (timer_ns <= thread->all_ns / 100 * TIMEKEEPER_PERCENT && !keeps_house)
        thread->idle_ns[WAIT_TIMER] = 0;
}

// Takes waits of one cause back into view, and returns the standstill that they leave unexplained.
static uint64_t explain(ThreadWaits *threads, size_t count, WaitCause cause, uint64_t still_ns)
{
    uint64_t left_ns = still_ns;
    for (ThreadWaits *thread = threads; thread < threads + count; thread++) {
        // Sleepers each delay their own work, side by side. Of the other waits, one is enough to
        // show what the program stood still for.
        uint64_t ns = MIN(thread->idle_ns[cause], cause == WAIT_TIMER ? still_ns : left_ns);
        thread->idle_ns[cause] -= ns;
        left_ns = less(left_ns, ns);
    }
    return left_ns;
}

uint64_t idle_find(ThreadWaits *threads, size_t count, uint64_t wall_ns, uint64_t elsewhere_ns)
{
    uint64_t covered_ns = elsewhere_ns, unasked_ns = 0;
    for (ThreadWaits *thread = threads; thread < threads + count; thread++) {
        wall_ns = MAX(wall_ns, thread->all_ns);
        if (thread->takes_requests)
            unasked_ns = MAX(unasked_ns, thread->waited_ns[WAIT_REQUEST]);
    }
    for (ThreadWaits *thread = threads; thread < threads + count; thread++) {
        presume_idle(thread, wall_ns, unasked_ns > wall_ns / 100 * HOUSEKEEPER_PERCENT);
        covered_ns += occupied_ns(thread);
    }
    uint64_t still_ns = less(wall_ns, covered_ns + unasked_ns);
    bool alone = count == 1 && elsewhere_ns == 0;
    if (!alone && still_ns < wall_ns / 100 * NEGLIGIBLE_PERCENT)
        still_ns = 0;
    for (WaitCause cause = WAIT_TIMER; cause < WAIT_CAUSES; cause++)
        still_ns = explain(threads, count, cause, still_ns);

    uint64_t sum_ns = 0;
    for (size_t i = 0; i < count; i++)
        sum_ns += occupied_ns(&threads[i]);
    return sum_ns;
}
