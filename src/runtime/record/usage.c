#include "runtime/record/usage.h"

#include "runtime/base/files.h"
#include "runtime/base/old_libc.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/base/vectors.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/resource.h>

// The two clocks are not read at quite the same moment.
enum { JITTER_NS = 20000 };

// Asking how much of a sleep was a wait for a processor costs a hundredth of this.
enum { LONG_SLEEP_NS = 500000 };

static void read_counts(Usage *usage)
{
    struct rusage figures;
    if (system_call(SYS_getrusage, RUSAGE_THREAD, &figures) != 0)
        return;
    usage->user_ns = timeval_to_ns(figures.ru_utime);
    usage->system_ns = timeval_to_ns(figures.ru_stime);
    usage->page_faults = figures.ru_minflt + figures.ru_majflt;
    usage->sleeps = figures.ru_nvcsw;
    usage->preemptions = figures.ru_nivcsw;
}

// Unlike getrusage, which lags by up to a tick, the CPU clock is exact.
static void read_clocks(Usage *usage)
{
    usage->cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    usage->moment = clock_now();
    usage->call_ticks = 0;
}

// For how long the thread has been runnable without a processor, in all; 0 if that is unknown. Only
// in a process with one thread, since another could notice the descriptor.
static uint64_t read_run_delay(void)
{
    char text[64];
    *text = '\0';
    if (__libc_single_threaded)
        file_read_start("/proc/self/schedstat", text, sizeof text);
    const char *digit = text;
    while (*digit && *digit++ != ' ')
        ;
    uint64_t ns = 0;
    for (; *digit >= '0' && *digit <= '9'; digit++)
        ns = 10 * ns + *digit - '0';
    return ns;
}

// The part of `off_ns` in which the thread was runnable. On a busy machine, a sleep ends in such.
static uint64_t take_preempted(Usage *usage, uint64_t off_ns, bool has_slept)
{
    if (!has_slept) {
        usage->run_delay_ns += off_ns;
        return off_ns;
    }
    uint64_t charged = usage->run_delay_ns, delay = off_ns >= LONG_SLEEP_NS ? read_run_delay() : 0;
    usage->run_delay_ns = delay ? delay : charged;
    return MIN(off_ns, elapsed(charged, delay));
}

static void add_to_totals(Thread *thread, const Usage *before, const Usage *now)
{
    Arena *arena = &thread->arena;
    values_add(arena, &thread->values, &metric_user, elapsed(before->user_ns, now->user_ns));
    values_add(arena, &thread->values, &metric_system, elapsed(before->system_ns, now->system_ns));
    values_add(arena, &thread->values, &metric_page_faults,
               elapsed(before->page_faults, now->page_faults));
}

// Returns the owner's blocked time, and charges the rest.
static uint64_t advance(Thread *thread, Usage now)
{
    const Usage *before = &thread->usage;
    read_clocks(&now);
    bool has_slept = now.sleeps != before->sleeps;
    uint64_t cpu = elapsed(before->cpu_ns, now.cpu_ns);
    uint64_t off = elapsed(cpu, elapsed(before->moment.ns, now.moment.ns));
    if (off < JITTER_NS && !has_slept && now.preemptions == before->preemptions)
        off = 0;

    // The owner's stretch since the reading. Those before it were short, but wrapped calls among
    // them may have slept too.
    uint64_t since =
        thread->last_tick > before->moment.ticks ? thread->last_tick : before->moment.ticks;
    uint64_t stretch_ticks = elapsed(since, now.moment.ticks);
    uint64_t stretch = ticks_to_ns(stretch_ticks, process.start, now.moment);
    uint64_t in_calls = ticks_to_ns(before->call_ticks, process.start, now.moment);
    uint64_t own_off = 0;
    if (node_is_library_call(thread->owner)) {
        own_off = stretch_ticks >= LONG_STRETCH_TICKS ? MIN(off, stretch) : 0;
        in_calls = elapsed(off, in_calls + stretch);
    } else {
        uint64_t off_in_calls = has_slept ? MIN(off, in_calls) : 0;
        own_off = stretch_ticks >= LONG_STRETCH_TICKS ? MIN(off - off_in_calls, stretch) : 0;
        in_calls -= off_in_calls;
    }
    now.cpu_outside_calls_ns += elapsed(in_calls, cpu);

    add_to_totals(thread, before, &now);
    uint64_t preempted = take_preempted(&now, off, has_slept);
    uint64_t own_preempted = scale(own_off, preempted, off);
    values_add(&thread->arena, &thread->values, &metric_preempted, preempted);
    values_add(&thread->arena, &thread->values, &metric_blocked, off - preempted);
    values_add(&thread->arena, &thread->owner->values, &metric_preempted, own_preempted);
    thread->usage = now;
    return own_off - own_preempted;
}

uint64_t usage_take_blocked(Thread *thread)
{
    Usage now = thread->usage;
    read_counts(&now);
    return advance(thread, now);
}

typedef struct {
    Thread *thread;
    uint64_t ns;
} Sleep;

static void report_sleep(void *sleep)
{
    SOURCES_CALL(owner_slept, ((Sleep *)sleep)->thread, ((Sleep *)sleep)->ns);
}

void usage_give_blocked(Thread *thread, uint64_t ns)
{
    values_add(&thread->arena, &thread->owner->values, &metric_blocked, ns);
    if (ns && !node_is_library_call(thread->owner))
        call_keeping_vectors(report_sleep, &(Sleep){thread, ns});
}

void usage_charge(Thread *thread)
{
    usage_give_blocked(thread, usage_take_blocked(thread));
}

void usage_charge_if_switched(Thread *thread)
{
    Usage now = thread->usage;
    read_counts(&now);
    if (now.sleeps != thread->usage.sleeps || now.preemptions != thread->usage.preemptions)
        usage_give_blocked(thread, advance(thread, now));
}

void usage_restart(Thread *thread)
{
    int saved_errno = errno;
    thread->usage.run_delay_ns = read_run_delay();
    read_counts(&thread->usage);
    read_clocks(&thread->usage);
    thread->last_tick = thread->usage.moment.ticks;
    errno = saved_errno;
}

uint64_t usage_pending_off_ns(const Thread *thread, Moment now)
{
    // The clock that pthread_getcpuclockid would give.
    uint64_t cpu_ns = clock_ns((clockid_t)(~(unsigned)thread->tid << 3 | 6));
    return elapsed(elapsed(thread->usage.cpu_ns, cpu_ns), elapsed(thread->usage.moment.ns, now.ns));
}
