#include "runtime/base/own_signal.h"

#include "runtime/base/interpose.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/base/system_call.h"

#include <errno.h>
#include <pthread.h>

// libc's sigaction refuses the signal, so we use the kernel's own.
typedef struct {
    void (*handler)(int, siginfo_t *, void *);
    unsigned long flags;
#ifndef __riscv
    void (*restorer)(void);
#endif
    uint64_t mask;
} KernelSigaction;

static KernelSigaction cancel_action;
static unsigned running_handlers;

static void on_signal(int signal, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    if (info->si_code != SI_TKILL && info->si_code != SI_USER) {
        __atomic_fetch_add(&running_handlers, 1, __ATOMIC_RELAXED);
        SOURCES_CALL(signal, info, context);
        __atomic_fetch_sub(&running_handlers, 1, __ATOMIC_RELEASE);
    } else if (cancel_action.flags & SA_SIGINFO) {
        // glibc's handler may never return, so it must not inherit our mask.
        system_call(SYS_rt_sigprocmask, SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, NULL,
                    sizeof cancel_action.mask);
        cancel_action.handler(signal, info, context);
    }
    errno = saved_errno;
}

#ifdef __x86_64__
// Unwinders and debuggers know a signal's frame by exactly these two instructions.
void profwrap_return_from_signal(void) __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n nop\n profwrap_return_from_signal:\n movq $15, %rax\n syscall\n"
        ".popsection");
enum { KERNEL_SA_RESTORER = 0x04000000 };
#endif

void own_signal_start(void)
{
    KernelSigaction previous, ours = {.handler = on_signal, .mask = UINT64_MAX};
    ours.flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
#ifdef __x86_64__
    ours.flags |= KERNEL_SA_RESTORER;
    ours.restorer = profwrap_return_from_signal;
#endif
    if (system_call(SYS_rt_sigaction, OWN_SIGNAL, NULL, &previous, sizeof ours.mask) == 0 &&
        previous.handler != on_signal) {
        cancel_action = previous;
        system_call(SYS_rt_sigaction, OWN_SIGNAL, &ours, NULL, sizeof ours.mask);
    }
}

void own_signal_stop(void)
{
    // Ignoring a signal discards those that are pending. If glibc has no handler yet, it stays so.
    KernelSigaction ignore = {.handler = (void *)SIG_IGN};
    system_call(SYS_rt_sigaction, OWN_SIGNAL, &ignore, NULL, sizeof ignore.mask);
    if (cancel_action.flags & SA_SIGINFO)
        system_call(SYS_rt_sigaction, OWN_SIGNAL, &cancel_action, NULL, sizeof ignore.mask);
}

bool own_signal_is_being_handled(void)
{
    return __atomic_load_n(&running_handlers, __ATOMIC_ACQUIRE);
}

static void forget_other_threads(void)
{
    running_handlers = 0;
}

SOURCE(own_signal, .fork = forget_other_threads);

// glibc installs its handler at the first cancellation.
INTERPOSE_VITAL(int, pthread_cancel, (pthread_t thread))
{
    int result = REAL(pthread_cancel)(thread);
    if (process.pid && !process.has_stepped_aside)
        own_signal_start();
    return result;
}

bool own_timer_create(OwnTimer purpose, int *timer)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = OWN_SIGNAL};
    event.sigev_value.sival_int = purpose;
    event._sigev_un._tid = system_call(SYS_gettid);
    clockid_t clock = purpose == TIMER_FOR_SAMPLES ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    return system_call(SYS_timer_create, clock, &event, timer) == 0;
}

void own_timer_set(int timer, uint64_t first_ns, uint64_t period_ns)
{
    struct itimerspec times = {timespec_from_ns(period_ns), timespec_from_ns(first_ns)};
    system_call(SYS_timer_settime, timer, 0, &times, NULL);
}

SignalEffect own_signal_others_pending(const sigset_t *blocked)
{
    uint64_t pending = 0;
    system_call(SYS_rt_sigpending, &pending, sizeof pending);
    pending &= ~(blocked->__val[0] | UINT64_C(1) << (OWN_SIGNAL - 1));
    // As in the kernel, the first with a handler decides.
    for (; pending; pending &= pending - 1) {
        KernelSigaction action;
        if (system_call(SYS_rt_sigaction, __builtin_ctzll(pending) + 1, NULL, &action,
                        sizeof pending) == 0 &&
            (void *)action.handler != SIG_DFL && (void *)action.handler != SIG_IGN)
            return action.flags & SA_RESTART ? EFFECT_RESTARTS : EFFECT_INTERRUPTS;
    }
    return EFFECT_NONE;
}
