#include "runtime/lifecycle/signals.h"

#include "runtime/base/interpose.h"
#include "runtime/base/messages.h"
#include "runtime/base/own_signal.h"
#include "runtime/base/process.h"
#include "runtime/base/sanitizer.h"
#include "runtime/base/source.h"
#include "runtime/base/system_call.h"
#include "runtime/output/writer.h"

#include <errno.h>
#include <signal.h>
#include <ucontext.h>

#define BIT(signal) (UINT32_C(1) << (signal))

// The standard signals whose default is to end the process, and that can be caught.
static const uint32_t fatal_signals =
    BIT(SIGHUP) | BIT(SIGINT) | BIT(SIGQUIT) | BIT(SIGILL) | BIT(SIGTRAP) | BIT(SIGABRT) |
    BIT(SIGBUS) | BIT(SIGFPE) | BIT(SIGUSR1) | BIT(SIGSEGV) | BIT(SIGUSR2) | BIT(SIGPIPE) |
    BIT(SIGALRM) | BIT(SIGTERM) | BIT(SIGXCPU) | BIT(SIGXFSZ) | BIT(SIGVTALRM) | BIT(SIGPROF) |
    BIT(SIGSYS) | BIT(SIGIO) | BIT(SIGPWR) | BIT(SIGSTKFLT);

// The first process of a PID namespace ignores all others by default, and these too unless the
// processor raises them.
static const uint32_t faults = BIT(SIGILL) | BIT(SIGBUS) | BIT(SIGFPE) | BIT(SIGSEGV);

// libc keeps the two signals between these for itself.
enum { STANDARD_SIGNALS = 32, FIRST_REAL_TIME = 34 };

// What the program has asked for, wherever a handler of ours stands in for it.
static struct sigaction wanted[NSIG];

static bool is_init; // PID 1

static int real_sigaction(int signal, const struct sigaction *action, struct sigaction *old);
static void stand_in(int signal);

static bool is_fatal(int signal)
{
    if (signal < STANDARD_SIGNALS)
        return signal > 0 && fatal_signals & BIT(signal);
    // Valgrind keeps the last one, and warns of a handler for it.
    return signal >= FIRST_REAL_TIME && signal < (valgrind_is_running() ? NSIG - 1 : NSIG);
}

static bool is_fault(int signal)
{
    return signal < STANDARD_SIGNALS && faults & BIT(signal);
}

// The kernel sends SIGIO in place of a sample's signal for which the user's queue has no room. It
// then refuses a timer too, since that reserves a place there.
static bool is_lost_sample(int signal, const siginfo_t *info)
{
    if (signal != SIGIO || info->si_code != SI_KERNEL)
        return false;
    int saved_errno = errno, timer;
    bool has_room = own_timer_create(TIMER_FOR_ALARM, &timer);
    if (has_room)
        system_call(SYS_timer_delete, timer);
    else
        notice_raise(NOTICE_NO_TIMER);
    errno = saved_errno;
    return !has_room;
}

static void die(int signal, siginfo_t *info, void *context)
{
    struct sigaction action;
    // Under a program that we cannot interpose on, its handler may pass the signal on to ours.
    if (real_sigaction(signal, NULL, &action) != 0 ||
        (action.sa_sigaction != die && action.sa_handler != SIG_DFL) ||
        (is_init && info->si_code <= 0) || is_lost_sample(signal, info))
        return;
    writer_finish(ENDING_SIGNAL, signal);
    // It arrives again as we return, so a core file shows the program where the signal found it.
    action = (struct sigaction){.sa_handler = SIG_DFL};
    real_sigaction(signal, &action, NULL);
    pid_t pid = system_call(SYS_getpid), thread = system_call(SYS_gettid);
    if (system_call(SYS_rt_tgsigqueueinfo, pid, thread, signal, info) != 0)
        system_call(SYS_tgkill, pid, thread, signal);
    sigdelset(&((ucontext_t *)context)->uc_sigmask, signal);
}

// For handlers after which the default action comes back without a call that we could see.
static void pass_on(int signal, siginfo_t *info, void *context)
{
    struct sigaction action = wanted[signal];
    if (action.sa_flags & SA_RESETHAND)
        stand_in(signal);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(signal, info, context);
    else
        action.sa_handler(signal);
    // abort() now ends the program, by libc's own means.
    if (signal == SIGABRT)
        writer_save(ENDING_SIGNAL, signal);
}

static bool is_ours(const struct sigaction *action)
{
    return action->sa_sigaction == die || action->sa_sigaction == pass_on;
}

// Looks at the action that is in force, and puts one of ours in its place if need be.
static void stand_in(int signal)
{
    struct sigaction action;
    if (!is_fatal(signal) || !process_is_recorded() || real_sigaction(signal, NULL, &action) != 0 ||
        action.sa_handler == SIG_IGN || is_ours(&action))
        return;
    wanted[signal] = action;
    if (action.sa_handler == SIG_DFL) {
        if (is_init && !is_fault(signal))
            return;
        action = (struct sigaction){.sa_sigaction = die};
        action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
        sigfillset(&action.sa_mask);
        real_sigaction(signal, &action, NULL);
    } else if (action.sa_flags & SA_RESETHAND || signal == SIGABRT) {
        action.sa_sigaction = pass_on;
        action.sa_flags |= SA_SIGINFO;
        real_sigaction(signal, &action, NULL);
    }
}

void signals_start(void)
{
    is_init = process.pid == 1;
    for (int signal = 1; signal < NSIG; signal++)
        stand_in(signal);
}

static void give_back(void)
{
    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction action;
        if (is_fatal(signal) && real_sigaction(signal, NULL, &action) == 0 && is_ours(&action))
            real_sigaction(signal, &wanted[signal], NULL);
    }
}

static void look_again_in_child(void)
{
    if (is_init != (process.pid == 1)) {
        give_back();
        signals_start();
    }
}

SOURCE(signals, .fork = look_again_in_child, .step_aside = give_back);

INTERPOSE_VITAL(int, sigaction, (int signal, const struct sigaction *action, struct sigaction *old))
{
    int result = REAL(sigaction)(signal, action, old);
    if (result == 0 && old && is_fatal(signal) && is_ours(old))
        *old = wanted[signal];
    if (result == 0 && action)
        stand_in(signal);
    return result;
}

static int real_sigaction(int signal, const struct sigaction *action, struct sigaction *old)
{
    return REAL(sigaction)(signal, action, old);
}

static sighandler_t after_signal_call(int signal, sighandler_t old_handler)
{
    struct sigaction old = {.sa_handler = old_handler};
    if (is_fatal(signal) && is_ours(&old))
        old = wanted[signal];
    stand_in(signal);
    return old.sa_handler;
}

#define INTERPOSE_SIGNAL(name)                                                                     \
    INTERPOSE_VITAL(sighandler_t, name, (int number, sighandler_t handler))                        \
    {                                                                                              \
        return after_signal_call(number, REAL(name)(number, handler));                             \
    }

INTERPOSE_SIGNAL(signal)
INTERPOSE_SIGNAL(bsd_signal)
INTERPOSE_SIGNAL(ssignal)
INTERPOSE_SIGNAL(sigset)
INTERPOSE_SIGNAL(sysv_signal)
INTERPOSE_SIGNAL(__sysv_signal) // what `signal` means in strict ISO C
