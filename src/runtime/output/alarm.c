#include "runtime/output/alarm.h"

#include "runtime/base/own_signal.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/output/snapshots.h"

#include <errno.h>

// Not a round figure, which would meet the program's own timers.
#define SHORTEST_DELAY_NS (UINT64_C(730) * NS_PER_MS)

// Set this seldom on average, it costs about 1%.
#define SPACING_TICKS (50 * NOMINAL_TICKS_PER_US)
enum { LONGEST_BURST = 1000 };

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

static bool can_afford(uint64_t tick)
{
    if (paid_until_tick > tick + LONGEST_BURST * SPACING_TICKS)
        return false;
    paid_until_tick = (paid_until_tick > tick ? paid_until_tick : tick) + SPACING_TICKS;
    return true;
}

static void start_timer(void)
{
    uint64_t ns = snapshots_ns_until_due();
    own_timer_set(timer, ns > SHORTEST_DELAY_NS ? ns : SHORTEST_DELAY_NS, 0);
}

void alarm_set(const ProfwrapCall *call)
{
#ifdef CALL_RESULT
    const Thread *thread = HOOK_STATE.thread;
    if (!call || thread->number != 0 || !thread->samples.has_timer ||
        !can_afford(thread->last_tick))
        return;
    errno_before = errno;
    has_timer = has_timer || (process_is_recorded() && own_timer_create(TIMER_FOR_ALARM, &timer));
    if (has_timer) {
        alarm_call = call;
        waiting_since_tick = thread->last_tick;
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
    SignalEffect effect = signals_pending_effect(&context->uc_sigmask);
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

static void forget_parent(void)
{
    alarm_call = NULL;
    has_timer = false;
}

SOURCE(alarm, .fork = forget_parent, .signal = ring);
