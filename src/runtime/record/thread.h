// What is recorded for one thread, from its first instrumented call to its end.
#pragma once

#include "runtime/hooks/layout.h"
#include "runtime/record/trace.h"
#include "runtime/record/tree.h"
#include "runtime/sources/sample/samples.h"

typedef struct ThreadCounters ThreadCounters;

// One active call, on a stack of our own.
typedef struct {
    Slot *slot; // of the child that was entered
    // A multiple of 4, as hooks/layout.h defines it, less 1 while the call is timed; or one of the
    // POSITION_ values. The hooks handle a frame themselves only if it is the plain position.
    uintptr_t position;
    union {
        struct {
            Node *outer_owner; // of the timed call around this one
            uint64_t start;
        } timed;
        struct {
            uintptr_t position;
            uintptr_t return_address; // as long as it is on the stack, the call may be going on
            const uint8_t *jump;
        } tail;
    };
} Frame;

// The function has left by a tail call, and the callee has not shown itself.
#define POSITION_TAIL 0
// No call: the bottom of the stack, or where another stack's frames begin.
#define POSITION_BARRIER (UINTPTR_MAX - 3)

enum { MOST_DEFERRED = 128 };

// A call by a signal handler that interrupted the recorder, to be counted when it is free again.
typedef struct {
    Callee callee;
    uint64_t calls;
} DeferredCall;

// Lent to a thread while it lives.
typedef struct ThreadMemory {
    DeferredCall deferred[MOST_DEFERRED];
    struct ThreadMemory *next;
    bool in_use;
    size_t frame_count;
    Frame frames[];
} ThreadMemory;

typedef struct Thread {
    Frame *frames;  // the first is a barrier with the root node
    Frame *limit;   // no call is pushed above it
    Frame *barrier; // the one that a switch of context pushed, or NULL
    uintptr_t stack_top;
    uintptr_t busy_at;       // the position of the caller that has claimed the recorder, or 0
    Node *owner;             // of the innermost timed call
    uint64_t last_tick;      // up to which time has been charged
    uint64_t overhead_ticks; // spent writing snapshots
    unsigned deferred_count;
    uint32_t flags;           // ProfileThreadFlags
    ThreadCounters *counters; // NULL unless hardware events are counted
    ThreadMemory *memory;
    Trace trace;
    Samples samples;
    Tree tree;

    struct Thread *next;
    uint32_t number, threads;
    bool has_ended;
} Thread;

typedef enum { THREAD_UNSEEN, THREAD_STARTING, THREAD_RECORDING, THREAD_IGNORED } ThreadLife;

typedef struct {
    Frame *top;
    Frame *limit; // NULL sends every call to the recorder
    Thread *thread;
    ThreadLife life;
} HookState;

extern PROFWRAP_EXPORT __thread HookState HOOK_STATE __attribute__((tls_model("initial-exec")));

// The top frame of a thread that is not recorded; it matches no exit.
extern Frame thread_idle_frame;

// All threads so far, oldest first; follow `next`.
Thread *threads_first(void);

// Starts recording the calling thread, unless memory has run out.
void thread_start(void);

// In a forked child: keeps the active calls, and forgets all counts and all other threads.
void thread_restart_after_fork(void);
