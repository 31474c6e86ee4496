// What is recorded for one thread, from its first instrumented call to its end.
#pragma once

#include "runtime/hooks/layout.h"
#include "runtime/process/signal_stack.h"
#include "runtime/record/trace.h"
#include "runtime/record/tree.h"
#include "runtime/sample/samples.h"

// One active call, on a stack of our own.
struct frame {
    struct slot *slot; // of the child that was entered
    // A multiple of 4, as hooks/layout.h defines it, less 1 while the call is timed; or one of the
    // POSITION_ values. The hooks handle a frame themselves only if it is the plain position.
    uintptr_t position;
    union {
        struct {
            struct node *outer_owner; // of the timed call around this one
            uint64_t start;
        } timed;
        struct {
            uintptr_t position;
            uintptr_t return_address; // as long as it is on the stack, the call may be going on
            const uint8_t *jump;
        } tail;
    };
};

// The function has left by a tail call, and the callee has not shown itself.
#define POSITION_TAIL 0
// No call: the bottom of the stack, or where another stack's frames begin.
#define POSITION_BARRIER (UINTPTR_MAX - 3)

enum { MOST_DEFERRED = 128 };

// A call by a signal handler that interrupted the recorder, to be counted when it is free again.
struct deferred_call {
    struct callee callee;
    uint64_t calls;
};

// Lent to a thread while it lives.
struct thread_memory {
    struct signal_stack signal_stack;
    struct deferred_call deferred[MOST_DEFERRED];
    struct thread_memory *next;
    bool in_use;
    size_t frame_count;
    struct frame frames[];
};

struct thread {
    struct frame *frames;  // the first is a barrier with the root node
    struct frame *limit;   // no call is pushed above it
    struct frame *barrier; // the one that a switch of context pushed, or NULL
    uintptr_t stack_top;
    uintptr_t busy_at;       // the position of the caller that has claimed the recorder, or 0
    struct node *owner;      // of the innermost timed call
    uint64_t last_tick;      // up to which time has been charged
    uint64_t overhead_ticks; // spent writing snapshots
    unsigned deferred_count;
    uint32_t flags;                   // enum profile_thread_flags
    struct thread_counters *counters; // NULL unless hardware events are counted
    struct thread_memory *memory;
    struct trace trace;
    struct samples samples;
    struct tree tree;

    struct thread *next;
    uint32_t number, threads;
    bool has_ended;
};

enum thread_life { THREAD_UNSEEN, THREAD_STARTING, THREAD_RECORDING, THREAD_IGNORED };

struct hook_state {
    struct frame *top;
    struct frame *limit; // NULL sends every call to the recorder
    struct thread *thread;
    enum thread_life life;
};

extern PROFWRAP_EXPORT __thread struct hook_state HOOK_STATE
    __attribute__((tls_model("initial-exec")));

// The top frame of a thread that is not recorded; it matches no exit.
extern struct frame thread_idle_frame;

// All threads so far, oldest first; follow `next`.
struct thread *threads_first(void);

// Starts recording the calling thread, unless memory has run out.
void thread_start(void);

// In a forked child: keeps the active calls, and forgets all counts and all other threads.
void thread_restart_after_fork(void);
