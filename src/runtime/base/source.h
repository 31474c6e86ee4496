// The one table of what each part of the runtime does at the events in a process's life. A source
// of measurements signs up in its own file, and nothing else needs to know of it:
//
//     SOURCE(files, .fork = forget_parent, .write = write_files);
//
// Callbacks may be NULL. They run in the order of the files in local.mk, except that `thread_end`
// runs in reverse.
#pragma once

#include "format/callee.h"
#include "runtime/base/table.h"

#include <signal.h>

typedef struct Metric Metric;
typedef struct Node Node;
typedef struct Output Output;
typedef struct Stack Stack;
typedef struct Thread Thread;

typedef struct {
    // Recording begins, perhaps before any constructor has run: only system calls are safe.
    void (*start)(void);
    // The first constructors are running, so libc may be used freely.
    void (*constructed)(void);
    // The same, and again whenever an instrumented file has been loaded.
    void (*loaded)(void);
    // On the thread concerned, which is not recording calls meanwhile. A forked child's thread
    // starts again, with no end.
    void (*thread_start)(Thread *thread);
    void (*thread_end)(Thread *thread);
    // The next five run with the claim of record/frames.h held, perhaps in a signal handler.
    // The thread's owner is about to change; only for threads that have `reports_owner` set.
    void (*owner_ends)(Thread *thread);
    // A stack has been given time: that of a sample, of a sleep, or of wrapped calls.
    void (*stack_charged)(Thread *thread, const Stack *stack, const Metric *metric, uint64_t ns);
    // The owner has been given the time of a sleep outside wrapped calls, which no stack has.
    void (*owner_slept)(Thread *thread, uint64_t ns);
    // A site's first timed call has ended; set its `reports_calls` to hear of the next one too.
    void (*call_ended)(Thread *thread, Node *site, uint64_t start_tick, uint64_t ticks);
    // A wrapped call was left without its end, as by a jump out of a signal handler.
    void (*call_abandoned)(const ProfwrapCall *call);
    // In a forked child, before its thread starts: forget what the parent recorded.
    void (*fork)(void);
    // own_signal.h's signal has come from a timer or a clock, for this source or for another.
    void (*signal)(const siginfo_t *info, ucontext_t *context);
    // The last profile has been written, and after this no system call will be made: stop the
    // timers of all threads, and undo what the program could meet. Runs once, on any thread.
    void (*step_aside)(void);
    // Add chunks, for the process or after a thread's trees. They may run many times, in a signal
    // handler, while other threads go on.
    void (*write)(Output *output);
    void (*write_thread)(Output *output, const Thread *thread);
} Source;

#define SOURCE(name, ...)                                                                          \
    static const Source source_##name IN_TABLE(profwrap_sources) = {__VA_ARGS__}

// The linker marks the ends of the section.
extern const Source __start_profwrap_sources[] __attribute__((visibility("hidden")));
extern const Source __stop_profwrap_sources[] __attribute__((visibility("hidden")));

#define SOURCES_CALL(callback, ...)                                                                \
    for (const Source *each = __start_profwrap_sources; each < __stop_profwrap_sources; each++)    \
        if (each->callback)                                                                        \
    each->callback(__VA_ARGS__)

#define SOURCES_CALL_IN_REVERSE(callback, ...)                                                     \
    for (const Source *each = __stop_profwrap_sources; each-- > __start_profwrap_sources;)         \
        if (each->callback)                                                                        \
    each->callback(__VA_ARGS__)
