#include "runtime/base/process.h"
#include "runtime/base/source.h"

#include "runtime/base/interpose.h"
#include "runtime/base/messages.h"
#include "runtime/base/own_signal.h"
#include "runtime/base/status.h"
#include "runtime/base/system_call.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/output/run.h"
#include "runtime/output/snapshots.h"
#include "runtime/output/writer.h"
#include "runtime/record/thread.h"
#include "runtime/sources/sample/light.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

static void read_settings(void)
{
    const char *mode = process_setting("PROFWRAP_MODE"), *trace = process_setting("PROFWRAP_TRACE");
    const char *paths = process_setting("PROFWRAP_MAX_PATHS");
    if (process_setting("PROFWRAP_BUILD"))
        process.flags |= PROCESS_DURING_BUILD;

    if (mode && !strcasecmp(mode, "light"))
        light_start();
    else if (mode && strcasecmp(mode, "default") != 0)
        message_say(false, "PROFWRAP_MODE=%s is ignored: use light or default", mode);

    trace_is_on = trace && !strcmp(trace, "1");
    if (trace_is_on)
        process.flags |= PROCESS_TRACED;
    else if (trace && strcmp(trace, "0") != 0)
        message_say(false, "PROFWRAP_TRACE=%s is ignored: use 1 or 0", trace);

    char *end;
    long long most_paths = paths ? strtoll(paths, &end, 10) : 0;
    if (most_paths > 0 && most_paths <= INT32_MAX && !*end)
        tree_most_paths = most_paths;
    else if (paths)
        message_say(false, "PROFWRAP_MAX_PATHS=%s is ignored: use a number such as 1000000", paths);
}

static void start_clock(void)
{
    process.pid = system_call(SYS_getpid);
    process.start_unix_ns = clock_ns(CLOCK_REALTIME);
    process.start = clock_now();
    snapshots_start();
}

static void restart_in_child(void)
{
    int saved_errno = errno;
    start_clock();
    process.flags |= PROCESS_FORKED;
    run_after_fork();
    writer_after_fork();
    SOURCES_CALL(fork);
    light_after_fork();
    thread_restart_after_fork();
    errno = saved_errno;
}

#if __GLIBC_PREREQ(2, 34) && !defined RUNTIME_STATIC
// The fork that runs no handlers. In a static program, fork itself would come here as well.
INTERPOSE(pid_t, _Fork, (void))
{
    pid_t child = REAL(_Fork)();
    if (child == 0 && process.pid)
        restart_in_child();
    return child;
}
#endif

static void finish(void)
{
    writer_finish(ENDING_EXIT, 0);
}

// Unlike atexit, it can add a handler that belongs to no library; and unlike on_exit, it is not a
// name that programs give their own functions.
int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

static void finish_at_exit(void *unused)
{
    (void)unused;
    finish();
}

// Other libraries' destructors may follow ours and still do I/O: Fortran's flushes its files. An
// exit handler that is added now runs after them all.
static void finish_after_destructors(void)
{
    if (__cxa_atexit(finish_at_exit, NULL, NULL) != 0)
        finish();
}

__attribute__((section(".fini_array.00000"),
               used)) static void (*const last)(void) = finish_after_destructors;

void process_start(void)
{
    static bool has_begun;
    if (__atomic_exchange_n(&has_begun, true, __ATOMIC_ACQ_REL))
        return;
    messages_start();
    status_read();
    if (system_call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", process.program, PATH_MAX - 1) <= 0)
        process_absolute_path(process.program, (const char *)getauxval(AT_EXECFN));
    start_clock();
    read_settings();
    const char *output = process_setting("PROFWRAP_OUTPUT");
    run_start(output ? output : PROFILE_OUTPUT_DIR);
    signals_start();
    own_signal_start();
    SOURCES_CALL(start);
    pthread_atfork(NULL, NULL, restart_in_child);
    at_quick_exit(finish);
}
