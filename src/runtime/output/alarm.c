#include "runtime/output/alarm.h"

#include "runtime/base/own_signal.h"
#include "runtime/base/process.h"
#include "runtime/base/sanitizer.h"
#include "runtime/base/source.h"
#include "runtime/output/snapshots.h"

#include <errno.h>

// Set this seldom on average, it costs about 1%.
#define SPACING_TICKS (50 * NOMINAL_TICKS_PER_US)
enum { LONGEST_BURST = 20000 };

#if defined __x86_64__
#define NEXT_INSTRUCTION(context) (context)->uc_mcontext.gregs[REG_RIP]
#define CALL_RESULT(context) (context)->uc_mcontext.gregs[REG_RAX]
static const uint8_t call_instruction[] = {0x0f, 0x05};
#elif defined __aarch64__
#define NEXT_INSTRUCTION(context) (context)->uc_mcontext.pc
#define CALL_RESULT(context) (context)->uc_mcontext.regs[0]
static const uint8_t call_instruction[] = {0x01, 0x00, 0x00, 0xd4};
#endif

const ProfwrapCall *alarm_call;

static bool has_timer;
static int timer, errno_before;
static uint64_t paid_until_tick, waiting_since_tick;
static __thread bool has_cut_short;

// The thread pointer of the thread that sets alarms; NULL once that has ended.
static void *watcher;

static bool is_watcher(void)
{
    void *self = __builtin_thread_pointer(), *nobody = NULL;
    return watcher == self || (!watcher && thread_current() &&
                               __atomic_compare_exchange_n(&watcher, &nobody, self, false,
                                                           __ATOMIC_ACQUIRE, __ATOMIC_RELAXED));
}

bool alarm_is_affordable(void)
{
    // A handler must not run in the middle of ThreadSanitizer's own code.
    if (!is_watcher() || process.has_stepped_aside || sanitizer_watches_threads())
        return false;
    uint64_t tick = clock_ticks();
    if (paid_until_tick > tick + LONGEST_BURST * SPACING_TICKS)
        return false;
    paid_until_tick = (paid_until_tick > tick ? paid_until_tick : tick) + SPACING_TICKS;
    return true;
}

static void start_timer(void)
{
    own_timer_set(timer, (uint64_t)ALARM_PERIOD_MS * NS_PER_MS, 0);
}

void alarm_set(const ProfwrapCall *call)
{
#ifdef CALL_RESULT
    if (!call || !alarm_is_affordable())
        return;
    errno_before = errno;
    has_timer = has_timer || (process_is_recorded() && own_timer_create(TIMER_FOR_ALARM, &timer));
    if (has_timer) {
        alarm_call = call;
        waiting_since_tick = clock_ticks();
        start_timer();
    }
    errno = errno_before;
#else
    (void)call;
#endif
}

bool alarm_cut_short(void)
{
    bool answer = has_cut_short;
    has_cut_short = false;
    if (answer)
        errno = errno_before;
    return answer;
}

uint64_t alarm_waited_ns(void)
{
    Moment now = clock_now();
    uint64_t ticks = elapsed(waiting_since_tick, now.ticks);
    waiting_since_tick = now.ticks;
    return ticks_to_ns(ticks, process.start, now);
}

void alarm_clear(void)
{
    if (watcher != __builtin_thread_pointer())
        return;
    int saved_errno = errno;
    alarm_call = NULL;
    own_timer_set(timer, 0, 0);
    // libc repeats some calls itself.
    errno = alarm_cut_short() && saved_errno == EINTR ? errno_before : saved_errno;
}

// The kernel has settled the call's fate by our signal. One of the program's that has come since
// must interrupt it as it would have otherwise.
static void settle_call(ucontext_t *context)
{
#ifdef CALL_RESULT
    SignalEffect effect = own_signal_others_pending(&context->uc_sigmask);
    has_cut_short = (long)CALL_RESULT(context) == -EINTR && effect == EFFECT_NONE;
    const uint8_t *next = (const uint8_t *)NEXT_INSTRUCTION(context);
    bool will_restart = true;
    for (size_t i = 0; i < sizeof call_instruction && will_restart; i++)
        will_restart = next[i] == call_instruction[i];
    if (will_restart && effect == EFFECT_INTERRUPTS) {
        NEXT_INSTRUCTION(context) += sizeof call_instruction;
        CALL_RESULT(context) = -EINTR;
    }
#else
    (void)context;
#endif
}

static void ring(const siginfo_t *info, ucontext_t *context)
{
    if (!alarm_call || !own_signal_is_from(info, TIMER_FOR_ALARM))
        return;
    if (snapshot_is_due(clock_ticks(), false))
        snapshot_take_while_waiting();
    start_timer();
    settle_call(context);
}

static void forget_timer(void)
{
    alarm_call = NULL;
    has_timer = false;
    __atomic_store_n(&watcher, NULL, __ATOMIC_RELEASE);
}

static void delete_timer(void)
{
    if (has_timer)
        system_call(SYS_timer_delete, timer);
    forget_timer();
}

static void start_thread(Thread *thread)
{
    (void)thread;
    is_watcher();
}

static void end_thread(Thread *thread)
{
    (void)thread;
    if (watcher == __builtin_thread_pointer())
        delete_timer();
}

static void leave_call(const ProfwrapCall *call)
{
    if (call == alarm_call)
        alarm_clear();
}

SOURCE(alarm, .call_abandoned = leave_call, .thread_start = start_thread, .thread_end = end_thread,
       .fork = forget_timer, .signal = ring, .step_aside = delete_timer);
