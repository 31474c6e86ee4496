// Samples each thread's stack by its CPU time, which never interrupts a sleep.
//
// The better clock is task_clock.h. A POSIX CPU timer, which fires only at the kernel's tick,
// serves where that is refused or dear, and while the process is young: on a machine where nothing
// else uses perf events, opening the first one sleeps for 5 to 15 ms.
#include "runtime/base/messages.h"
#include "runtime/base/own_signal.h"
#include "runtime/base/sanitizer.h"
#include "runtime/base/source.h"
#include "runtime/output/snapshots.h"
#include "runtime/record/frames.h"
#include "runtime/record/stacks.h"
#include "runtime/sources/sample/task_clock.h"

#include <errno.h>

// Each lease of the task clock has another period, so no program stays in step with it.
enum { PERIOD_NS = 1000000, PERIOD_SPREAD_NS = 200000, SAMPLES_PER_LEASE = 250 };
// On a virtual machine the interrupt alone costs 20 to 60 us, with the caches that it spoils. So
// the period doubles once a thread has had this many samples, and again at the second number.
enum { ENOUGH_SAMPLES = 500, PLENTY_OF_SAMPLES = 1500 };
enum { SHORTEST_PERIOD_NS = 10000, YOUTH_NS = 100 * NS_PER_MS, SHORTEST_WAKE_NS = 500000 };
// The first comes at the next tick, so that short threads get their share.
enum { TIMER_PERIOD_NS = 1000000, TIMER_FIRST_NS = 1000 };

// How far the estimate of kernel time may fall below zero; see kernel_time.
enum { DEEPEST_DEBT_NS = 100 * PERIOD_NS };

METRIC(metric_samples, METRIC_SAMPLES, "", 0);

typedef struct {
    uint64_t user_ns, system_ns, page_faults;
} Weight;

typedef struct {
    void *page; // of the task clock
    uint64_t period_ns;
    bool is_first_lease, has_timer;
    int timer;
    uint32_t tick_samples;
    Usage last;        // at the latest sample
    Stack *last_stack; // its stack
    int64_t balance_ns;
    unsigned put_off_count; // of the samples that interrupted the recorder
    bool put_off_is_tick, needs_lease;
    bool wakes_often; // between the latest two judgements
    uint64_t judged_ns, judged_sleeps;
} Sampler;

static __thread Sampler *sampler;
static bool is_refused;

static uint64_t random_below(uint64_t limit)
{
    return hash_number(clock_ticks(), 32) % limit;
}

static void stop_timer(Sampler *self)
{
    if (self->has_timer)
        system_call(SYS_timer_delete, self->timer);
    self->has_timer = false;
}

static void stop_task_clock(Sampler *self)
{
    void *page = __atomic_exchange_n(&self->page, NULL, __ATOMIC_RELAXED);
    if (page)
        task_clock_close(page);
}

static void start_timer(Sampler *self)
{
    if (self->has_timer)
        return;
    self->has_timer = own_timer_create(TIMER_FOR_SAMPLES, &self->timer);
    if (self->has_timer)
        own_timer_set(self->timer, TIMER_FIRST_NS, TIMER_PERIOD_NS);
    else
        notice_raise(NOTICE_NO_TIMER);
}

// The first lease is for one sample at a random point of the period, so that a thread which lives
// for less than a period has just its chance of being sampled.
static void lease_task_clock(Sampler *self, const Thread *thread)
{
    self->is_first_lease = !self->page;
    stop_task_clock(self);
    self->period_ns = PERIOD_NS - PERIOD_SPREAD_NS / 2 + random_below(PERIOD_SPREAD_NS);
    self->period_ns <<=
        (thread->samples >= ENOUGH_SAMPLES) + (thread->samples >= PLENTY_OF_SAMPLES);
    // An inherited seccomp filter may kill the process for asking.
    if (!process.has_inherited_seccomp)
        self->page = self->is_first_lease
                         ? task_clock_open(SHORTEST_PERIOD_NS + random_below(self->period_ns), 1)
                         : task_clock_open(self->period_ns, SAMPLES_PER_LEASE);
    if (self->page) {
        stop_timer(self);
        return;
    }
    // A lack of descriptors or memory may pass.
    if (process.has_inherited_seccomp || (errno != EMFILE && errno != ENFILE && errno != ENOMEM)) {
        is_refused = true;
        notice_raise(NOTICE_TICK_CLOCK);
    }
    start_timer(self);
}

// The kernel stops and restarts the task clock at each sleep, which costs a virtual machine as much
// as a sample. So a thread that wakes all the time, as a busy server's does, is left to the tick.
// One that wakes a thousand times a second is not, since it could be in step with that.
static bool wakes_too_often(Sampler *self, const Usage *now)
{
    uint64_t ns = elapsed(self->judged_ns, now->moment.ns);
    if (ns >= YOUTH_NS) {
        self->wakes_often = elapsed(self->judged_sleeps, now->sleeps) * SHORTEST_WAKE_NS > ns;
        self->judged_ns = now->moment.ns;
        self->judged_sleeps = now->sleeps;
    }
    return self->wakes_often;
}

static bool should_have_task_clock(Sampler *self, const Thread *thread)
{
    return !wakes_too_often(self, &thread->usage) && !is_refused &&
           elapsed(process.start.ns, thread->usage.moment.ns) >= YOUTH_NS;
}

// Periods that end in the kernel are skipped, so what the samples leave of the CPU time is the
// kernel's. Wrapped calls are timed, and stay out of this. Where they are short, the remainder
// swings either way, and cutting off each negative one would make up kernel time.
static uint64_t kernel_time(Sampler *self, const Usage *now, uint64_t user_ns)
{
    self->balance_ns += now->cpu_outside_calls_ns - self->last.cpu_outside_calls_ns - user_ns;
    if (self->balance_ns < -DEEPEST_DEBT_NS)
        self->balance_ns = -DEEPEST_DEBT_NS;
    if (self->balance_ns < (int64_t)self->period_ns * 3 / 4)
        return 0;
    uint64_t ns = self->balance_ns;
    self->balance_ns = 0;
    return ns;
}

static Weight weigh(Sampler *self, const Thread *thread, unsigned count, bool is_tick)
{
    const Usage *now = &thread->usage;
    Weight weight = {.page_faults = elapsed(self->last.page_faults, now->page_faults)};
    uint64_t cpu_ns = elapsed(self->last.cpu_ns, now->cpu_ns);
    if (is_tick) {
        bool was_in_kernel = 2 * elapsed(self->last.system_ns, now->system_ns) > cpu_ns;
        *(was_in_kernel ? &weight.system_ns : &weight.user_ns) = cpu_ns;
    } else if (node_is_library_call(thread->owner)) {
        weight.user_ns = count * self->period_ns;
        self->balance_ns += now->cpu_outside_calls_ns - self->last.cpu_outside_calls_ns;
    } else {
        weight.user_ns = count * self->period_ns;
        weight.system_ns = kernel_time(self, now, weight.user_ns);
        // The clock also runs while a hypervisor has taken the processor away.
        if (self->balance_ns < 0 &&
            now->cpu_outside_calls_ns - self->last.cpu_outside_calls_ns == cpu_ns)
            self->balance_ns = 0;
    }
    return weight;
}

// A sleep outside wrapped calls lies somewhere between two samples.
static void place_sleep(const Sampler *self, Thread *thread, Stack *stack, uint64_t ns)
{
    if (self->last_stack && thread->last_tick <= self->last.moment.ticks &&
        !node_is_library_call(thread->owner)) {
        Stack *common = stacks_common_part(stack, self->last_stack);
        if (stacks_owner(thread, common) == thread->owner) {
            stacks_charge(thread, common, &metric_blocked, ns);
            return;
        }
    }
    values_add(&thread->arena, &thread->owner->values, &metric_blocked, ns);
}

static void charge(Sampler *self, Thread *thread, Stack *stack, unsigned count, bool is_tick)
{
    uint64_t blocked_ns = usage_take_blocked(thread);
    if (blocked_ns)
        place_sleep(self, thread, stack, blocked_ns);
    Weight weight = weigh(self, thread, count, is_tick);
    values_add(&thread->arena, &stack->values, &metric_samples, count);
    values_add(&thread->arena, &stack->values, &metric_page_faults, weight.page_faults);
    stacks_charge(thread, stack, &metric_user, weight.user_ns);
    stacks_charge(thread, stack, &metric_system, weight.system_ns);
    thread->samples += count;
    self->tick_samples += is_tick ? count : 0;
    thread->flags &= ~THREAD_TICK_CLOCK;
    thread->flags |= 2 * self->tick_samples > thread->samples ? THREAD_TICK_CLOCK : 0;
    self->last_stack = stack;
}

static void do_chores(Sampler *self, Thread *thread)
{
    bool is_wanted = should_have_task_clock(self, thread);
    bool wants_lease = is_wanted && (self->needs_lease || !self->page);
    self->needs_lease = false;
    if (self->page && !is_wanted) {
        stop_task_clock(self);
        start_timer(self);
    }
    if (snapshot_is_due(thread->usage.moment.ticks, false))
        snapshot_take(thread);
    if (wants_lease) {
        frames_begin_overhead(thread);
        lease_task_clock(self, thread);
        frames_end_overhead(thread);
    }
    self->last = thread->usage;
}

static void take_put_off_sample(void *argument)
{
    Thread *thread = argument;
    unsigned count =
        sampler ? __atomic_exchange_n(&sampler->put_off_count, 0, __ATOMIC_RELAXED) : 0;
    if (!count)
        return;
    Stack *stack = stacks_take_here(thread, thread->busy_at, STACK_PROFILER);
    if (stack)
        charge(sampler, thread, stack, count, sampler->put_off_is_tick);
    do_chores(sampler, thread);
}

static uintptr_t stack_pointer(const ucontext_t *context)
{
#if defined __x86_64__
    return context->uc_mcontext.gregs[REG_RSP];
#elif defined __aarch64__
    return context->uc_mcontext.sp;
#else
    return (uintptr_t)context;
#endif
}

// No hook may come for a long time to find that the top frames have ended.
static void pop_ended(Thread *thread, uintptr_t position)
{
    while (frame_has_lost_hooks(thread->top) ||
           (thread->top->return_address && frame_is_dead(thread, thread->top, position)))
        frames_abandon(thread);
}

static void on_signal(const siginfo_t *info, ucontext_t *context)
{
    Sampler *self = sampler;
    Thread *thread = thread_current();
    bool is_tick = own_signal_is_from(info, TIMER_FOR_SAMPLES);
    if (!self || !thread || (!is_tick && !task_clock_sent(info)))
        return;
    self->needs_lease |= task_clock_sent_last(info);
    uintptr_t position = stack_pointer(context) - 16;
    if (!frames_claim(position)) {
        self->put_off_count++;
        self->put_off_is_tick = is_tick;
        thread->put_off = take_put_off_sample;
        thread->has_deferred = true;
        return;
    }
    // Signals pile up while they are blocked, as during a snapshot.
    bool is_late = clock_ticks() - self->last.moment.ticks < 50 * NOMINAL_TICKS_PER_US &&
                   !self->is_first_lease;
    // Other signals are blocked, so any calls that are deferred from here on are our own.
    unsigned deferred_count = thread->deferred_count;
    pop_ended(thread, position);
    Stack *stack = is_late ? NULL : stacks_take_interrupted(thread, context);
    if (stack)
        charge(self, thread, stack, 1, is_tick);
    do_chores(self, thread);
    thread->deferred_count = deferred_count;
    frames_release(thread);
}

static void start_thread(Thread *thread)
{
    // A handler must not run in the middle of the sanitizer's own code, and it cannot defer ours.
    // Valgrind can take the switch to a nearby signal stack for the thread's own stack shrinking.
    if (sanitizer_watches_threads() || valgrind_is_running()) {
        notice_raise(NOTICE_SANITIZED);
        return;
    }
    Sampler *self = sampler = thread_make_data(thread, &is_refused, sizeof *self);
    if (!self)
        return;
    *self = (Sampler){.tick_samples = self->tick_samples,
                      .last = thread->usage,
                      .judged_ns = thread->usage.moment.ns,
                      .judged_sleeps = thread->usage.sleeps};
    if (should_have_task_clock(self, thread)) {
        lease_task_clock(self, thread);
        frames_end_overhead(thread);
        self->last = thread->usage;
    } else {
        start_timer(self);
    }
}

static void stop(Sampler *self)
{
    if (self) {
        stop_task_clock(self);
        stop_timer(self);
    }
}

static void end_thread(Thread *thread)
{
    (void)thread;
    stop(sampler);
    sampler = NULL;
}

static void stop_all_threads(void)
{
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        stop(thread_find_data(thread, &is_refused));
}

SOURCE(sampler, .thread_start = start_thread, .thread_end = end_thread, .signal = on_signal,
       .step_aside = stop_all_threads);
