#include "runtime/lifecycle/start.h"

#include "runtime/base/files.h"
#include "runtime/base/host.h"
#include "runtime/base/interpose.h"
#include "runtime/base/messages.h"
#include "runtime/base/own_signal.h"
#include "runtime/base/process.h"
#include "runtime/base/rights.h"
#include "runtime/base/source.h"
#include "runtime/base/status.h"
#include "runtime/base/system_call.h"
#include "runtime/lifecycle/copies.h"
#include "runtime/lifecycle/environment.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/output/run.h"
#include "runtime/output/snapshots.h"
#include "runtime/output/writer.h"
#include "runtime/record/counters.h"
#include "runtime/record/thread_life.h"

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

    if (mode && !strcasecmp(mode, "paths"))
        counters_are_allowed = false;
    else if (mode && strcasecmp(mode, "default") != 0 && strcasecmp(mode, "light") != 0)
        message_say(false, "PROFWRAP_MODE=%s is ignored: use paths or default", mode);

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

void start_again_in_child(void)
{
    if (!process.pid || process.has_stepped_aside)
        return;
    int saved_errno = errno;
    start_clock();
    process.flags |= PROCESS_FORKED;
    writer_after_fork();
    SOURCES_CALL(fork);
    thread_restart_after_fork();
    errno = saved_errno;
}

// In a static program, libc's fork has come through our _Fork already.
static void start_again_after_fork(void)
{
#if defined RUNTIME_STATIC && __GLIBC_PREREQ(2, 34)
    if (process_is_recorded())
        return;
#endif
    start_again_in_child();
}

static void finish(void)
{
    writer_finish(ENDING_EXIT, 0);
}

// Unlike atexit, it can add a handler that belongs to no library; and unlike on_exit, it is not a
// name that programs give their own functions.
int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

static bool lacks_descriptors(void)
{
    int first = file_open("/", O_PATH), second = file_open("/", O_PATH);
    bool lacks = second < 0 && errno == EMFILE;
    if (first >= 0)
        file_close(first);
    if (second >= 0)
        file_close(second);
    return lacks;
}

static void finish_at_exit(void *unused)
{
    (void)unused;
    // The writer will close descriptors, so flush the streams first, as exit is about to.
    if (process.pid && lacks_descriptors())
        fcloseall();
    finish();
}

// Other libraries' destructors may follow ours and still do I/O: Fortran's flushes its files. An
// exit handler that is added now runs after them all.
// The libc of another namespace never runs its own.
static void finish_after_destructors(void)
{
    if (copies_is_in_other_namespace() || __cxa_atexit(finish_at_exit, NULL, NULL) != 0)
        finish();
}

__attribute__((section(".fini_array.00000"),
               used)) static void (*const last)(void) = finish_after_destructors;

// Started as "ld.so PROGRAM", the kernel's idea of the program is the loader, which then has no
// base address of its own and, from glibc 2.36 on, puts the program's name in AT_EXECFN.
static void find_program(void)
{
#ifdef RUNTIME_STATIC
    bool is_by_loader = false;
#else
    bool is_by_loader = getauxval(AT_BASE) == 0;
#endif
    if (is_by_loader ||
        system_call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", process.program, PATH_MAX - 1) <= 0)
        process_absolute_path(process.program, (const char *)getauxval(AT_EXECFN));
}

void process_start(void)
{
    static bool has_begun;
    if (__atomic_exchange_n(&has_begun, true, __ATOMIC_ACQ_REL))
        return;
    if (copies_yield_to_first() ||
        (run_variable_read(&run.variable) && run.variable.scope == SCOPE_NONE)) {
        process_step_aside();
        return;
    }
    messages_start();
    status_read();
    find_program();
    start_clock();
    read_settings();
    rights_start();
    writer_start();
    modules_start();
    signals_start();
    own_signal_start();
    SOURCES_CALL(start);
    pthread_atfork(NULL, run_note_child, start_again_after_fork);
    at_quick_exit(finish);
}

static void reach_out(void)
{
    host_rebind();
    environment_export();
}

SOURCE(start, .constructed = reach_out);
