#include "runtime/sources/sample/sampler.h"

#include "runtime/base/messages.h"
#include "runtime/base/own_signal.h"
#include "runtime/base/process.h"
#include "runtime/base/sanitizer.h"
#include "runtime/base/source.h"
#include "runtime/base/system_call.h"
#include "runtime/code/modules.h"
#include "runtime/output/snapshots.h"
#include "runtime/record/frames.h"
#include "runtime/sources/sample/light.h"
#include "runtime/sources/sample/placement.h"

#include <errno.h>
#include <sys/resource.h>

// The kernel checks CPU timers at its tick, so this gives 100 to 400 samples a second. The first
// comes at the next tick, so that short threads get their share.
enum { PERIOD_NS = 2500000, FIRST_NS = 100000 };

static Reading take_reading(void)
{
    struct rusage usage = {0};
    system_call(SYS_getrusage, RUSAGE_THREAD, &usage);
    uint64_t seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
    uint64_t microseconds = usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    return (Reading){clock_now(), seconds * NS_PER_SECOND + microseconds * 1000, usage.ru_nvcsw};
}

static uint64_t wall_outside_libraries(const Samples *samples, Moment now)
{
    return elapsed(
        samples->last.moment.ns + ticks_to_ns(samples->library_ticks, process.start, now), now.ns);
}

// Returns the weight of a sample: the time since the last one, with any that the thread was kept
// off the processor, but without any that it may have slept.
static uint64_t advance(Samples *samples)
{
    Reading now = take_reading();
    long sleeps = now.sleeps - samples->last.sleeps;
    uint64_t ns = sleeps ? elapsed(samples->last.cpu_ns, now.cpu_ns)
                         : elapsed(samples->last.moment.ns, now.moment.ns);
    if (sleeps > samples->library_sleeps)
        samples->hidden_wait_ns += elapsed(ns, wall_outside_libraries(samples, now.moment));
    samples->last = now;
    samples->library_ticks = 0;
    samples->library_sleeps = 0;
    return ns;
}

uint64_t sampler_hidden_wait_ns(const Thread *thread, Moment now)
{
    const Samples *samples = &thread->samples;
    return samples->hidden_wait_ns + (thread->has_ended ? 0 : wall_outside_libraries(samples, now));
}

void sampler_skip(Thread *thread)
{
    advance(&thread->samples);
}

void sampler_place_library_time(Thread *thread)
{
    int saved_errno = errno;
    place_library_time(
        thread, ticks_to_ns(thread->samples.unplaced_library_ticks, process.start, clock_now()));
    thread->samples.unplaced_library_ticks = 0;
    errno = saved_errno;
}

// True also in the recorder's first and last instructions, just outside the claim.
static bool is_in_hooks(const Walk *walk)
{
    const Module *module = modules_find(walk->pc);
    return (module && walk->pc >= module->hooks_begin && walk->pc < module->hooks_end) ||
           walk->function == (uintptr_t)profwrap_enter ||
           walk->function == (uintptr_t)profwrap_leave;
}

void sampler_take_sample(const ucontext_t *context)
{
    Thread *thread = HOOK_STATE.thread;
    if (!thread)
        return;
    uint64_t ns = advance(&thread->samples);
    thread->samples.taken++;
    Walk walk;
    walk_from_signal(&walk, context);
    if (is_in_hooks(&walk) || !frames_claim(walk.sp)) {
        if (!node_is_library_call(thread->owner))
            thread->owner->overhead_ns += ns;
        thread->samples.taken_at_last_overhead = thread->samples.taken;
        // The tiniest functions put nearly every sample here.
        if (light_is_on && !thread->busy_at)
            light_review(thread);
        return;
    }
    place_sample(thread, &walk, ns);
    if (light_is_on)
        light_review(thread);
    if (snapshot_is_due(thread->samples.last.moment.ticks, false))
        snapshot_take(thread);
    frames_release(thread);
}

void sampler_start_thread(Thread *thread)
{
    Samples *samples = &thread->samples;
    samples->last = take_reading();
    // A handler must not run in the middle of the sanitizer's own code, and it cannot defer ours.
    if (sanitizer_watches_threads()) {
        notice_raise(NOTICE_SANITIZED);
        return;
    }
    samples->has_timer = own_timer_create(TIMER_FOR_SAMPLES, &samples->timer);
    if (samples->has_timer)
        own_timer_set(samples->timer, FIRST_NS, PERIOD_NS);
    else
        notice_raise(NOTICE_NO_TIMER);
}

void sampler_stop_thread(Thread *thread)
{
    if (thread->samples.has_timer)
        system_call(SYS_timer_delete, thread->samples.timer);
    thread->samples.has_timer = false;
    advance(&thread->samples);
}

static void on_signal(const siginfo_t *info, ucontext_t *context)
{
    if (own_signal_is_from(info, TIMER_FOR_SAMPLES))
        sampler_take_sample(context);
}

SOURCE(sampler, .signal = on_signal);
