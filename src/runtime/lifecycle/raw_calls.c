// The ways around libc's usual functions: syscall, clone and _Fork.
#include "runtime/base/interpose.h"
#include "runtime/base/system_call.h"
#include "runtime/lifecycle/confinement.h"
#include "runtime/lifecycle/start.h"
#include "runtime/output/run.h"
#include "runtime/output/writer.h"
#include "runtime/record/thread.h"
#include "runtime/sources/io/raw_waits.h"

#include <sched.h>
#include <stdarg.h>
#include <unistd.h>

// Whether a child gets a copy of the memory, thread-local storage included.
static bool is_like_fork(long flags)
{
    return !(flags & (CLONE_VM | CLONE_SETTLS));
}

// For a call that has succeeded.
static bool forks(long number, const long *arguments)
{
#ifdef SYS_fork
    if (number == SYS_fork)
        return true;
#endif
#ifdef SYS_clone3
    enum { FLAGS = 0, STACK = 5 }; // words of struct clone_args
    const uint64_t *words = (const uint64_t *)arguments[0];
    if (number == SYS_clone3)
        return is_like_fork(words[FLAGS]) && !words[STACK];
#endif
    return number == SYS_clone && is_like_fork(arguments[0]) && !arguments[1];
}

static bool is_last_recorded_thread(void)
{
    pid_t self = system_call(SYS_gettid);
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (!thread->has_ended && thread->tid != self)
            return false;
    return true;
}

INTERPOSE_VITAL(long, syscall, (long number, ...))
{
    long with[6];
    va_list given;
    va_start(given, number);
    for (int i = 0; i < 6; i++)
        with[i] = va_arg(given, long);
    va_end(given);
    if (raw_call_may_wait(number, with))
        return raw_call_wait(REAL(syscall), number, with, PROFWRAP_HERE);
    confinement_before_call(number, with);
    if (number == SYS_exit_group) {
        writer_finish(ENDING_EXIT, 0);
    } else if (number == SYS_exit && is_last_recorded_thread()) {
        writer_save(ENDING_EXIT, 0);
    } else if (number == SYS_execve || number == SYS_execveat) {
        run_note_child();
        writer_save(ENDING_EXEC, 0);
    }
    long result = REAL(syscall)(number, with[0], with[1], with[2], with[3], with[4], with[5]);
    if (result == 0 && forks(number, with))
        start_again_in_child();
    return result;
}

typedef struct {
    int (*function)(void *);
    void *argument;
} ChildStart;

static int run_child(void *argument)
{
    const ChildStart *start = argument;
    start_again_in_child();
    int status = start->function(start->argument);
    writer_finish(ENDING_EXIT, 0);
    return status;
}

INTERPOSE_VITAL(int, clone, (int (*function)(void *), void *stack, int flags, void *argument, ...))
{
    va_list given;
    va_start(given, argument);
    void *parent_id = va_arg(given, void *), *storage = va_arg(given, void *);
    void *child_id = va_arg(given, void *);
    va_end(given);
    ChildStart start = {function, argument};
    if (function && is_like_fork(flags))
        return REAL(clone)(run_child, stack, flags, &start, parent_id, storage, child_id);
    return REAL(clone)(function, stack, flags, argument, parent_id, storage, child_id);
}

#if __GLIBC_PREREQ(2, 34)
INTERPOSE_VITAL(pid_t, _Fork, (void))
{
    pid_t child = REAL(_Fork)();
    if (child == 0)
        start_again_in_child();
    return child;
}
#endif
