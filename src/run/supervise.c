#include "run/supervise.h"

#include "build/process.h"
#include "common/error.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t awaited_signals(void)
{
    static const int numbers[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaddset(&set, numbers[i]);
    return set;
}

static void restore_signals(const Supervised *child)
{
    sigaction(SIGCHLD, &child->old_child_action, NULL);
    sigprocmask(SIG_SETMASK, &child->old_mask, NULL);
}

bool supervise_start(Supervised *child, char **command, char **environment, GError **error)
{
    sigset_t awaited = awaited_signals();
    *child = (Supervised){.start_us = g_get_monotonic_time()};
    sigprocmask(SIG_BLOCK, &awaited, &child->old_mask);
    // If it is ignored, the kernel keeps no status for us.
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &child->old_child_action);
    child->pid = fork();
    if (child->pid == 0) {
        restore_signals(child);
        process_exec(*command, command, environment);
    }
    return child->pid > 0 || error_set_errno(error, "cannot start %s", *command);
}

static uint64_t to_ns(struct timeval time)
{
    return (time.tv_sec * (uint64_t)G_USEC_PER_SEC + time.tv_usec) * 1000;
}

// One that we were started to ignore, as by nohup, still arrives while it is blocked.
static bool asks_to_end(int number)
{
    struct sigaction action;
    return number != SIGCHLD && number != SIGUSR1 && number != SIGUSR2 &&
           sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

static void pass_on(Supervised *child, const siginfo_t *info)
{
    int number = info->si_signo;
    child->was_asked_to_end |= asks_to_end(number);
    // The terminal's keys signal the whole process group, and so may the child itself.
    bool has_reached_child = info->si_code == SI_KERNEL ? number == SIGINT || number == SIGQUIT
                                                        : info->si_pid == child->pid;
    if (!has_reached_child)
        kill(child->pid, number);
}

bool supervise_wait(Supervised *child, int limit_ms, Repeat *repeat)
{
    sigset_t awaited = awaited_signals();
    struct timespec limit = {limit_ms / 1000, limit_ms % 1000 * 1000000L};
    struct rusage usage;
    while (wait4(child->pid, &repeat->status, WNOHANG, &usage) == 0) {
        siginfo_t info;
        int number = sigtimedwait(&awaited, &info, limit_ms > 0 ? &limit : NULL);
        if (number < 0 && errno == EAGAIN)
            return false;
        if (number > 0 && number != SIGCHLD)
            pass_on(child, &info);
    }
    repeat->wall_ns = (g_get_monotonic_time() - child->start_us) * 1000;
    repeat->user_ns = to_ns(usage.ru_utime);
    repeat->system_ns = to_ns(usage.ru_stime);
    // One that came with the child's end must not end us before the run is complete.
    for (int number; (number = sigtimedwait(&awaited, NULL, &(struct timespec){0})) > 0;)
        child->was_asked_to_end |= asks_to_end(number);
    restore_signals(child);
    return true;
}
