// What is recorded for one thread. Only that thread changes it, and nothing is ever freed, so the
// writer may read it from another thread at any moment.
#pragma once

#include "runtime/base/vectors.h"
#include "runtime/record/trace.h"
#include "runtime/record/tree.h"

#include <sys/types.h>

typedef enum {
    FRAME_TIMED,
    FRAME_UNTIMED,
    FRAME_TAIL,    // the function has left by a tail call, and the callee has not shown itself
    FRAME_BARRIER, // no call: the bottom of the stack, or where another stack's frames begin
} FrameState;

// One active call, on a stack of our own.
typedef struct {
    Node *node;
    uintptr_t position;       // as hooks/layout.h defines it
    uintptr_t return_address; // 8 bytes above the position while the call goes on; 0 if unknown
    FrameState state;
    union {
        struct {
            Node *outer_owner; // of the timed call around this one
            uint64_t start;
        } timed;
        const uint8_t *tail_jump;
    };
} Frame;

// The kernel's figures for the thread at their latest reading, and sums that usage.h keeps.
typedef struct {
    Moment moment;
    uint64_t cpu_ns, user_ns, system_ns, page_faults, sleeps, preemptions;
    uint64_t call_ticks;           // in wrapped calls since that reading
    uint64_t run_delay_ns;         // without a processor, as far as that has been charged
    uint64_t cpu_outside_calls_ns; // up to that reading
} Usage;

enum { MOST_DEFERRED = 128, MOST_COUNTER_BLOCKS = 32, THREAD_NAME_SIZE = 16 };

// A call by a signal handler that interrupted the recorder, to be counted when it is free again.
typedef struct {
    uintptr_t key, site;
    const Module *module;
    uint64_t calls;
} DeferredCall;

typedef struct {
    uint64_t *counters;
    Node *path; // that they count for, or NULL
} CounterBlock;

// Lent to a thread while it lives.
typedef struct ThreadMemory {
    struct ThreadMemory *next;
    bool in_use;
    Frame *frames;
    size_t frame_capacity;
    struct StackWork *stack_work;
    CounterBlock blocks[MOST_COUNTER_BLOCKS];
    unsigned next_block;
    DeferredCall deferred[MOST_DEFERRED];
    VectorArea vectors;
} ThreadMemory;

typedef struct Thread {
    Frame *top;
    Frame *frames; // the first is a barrier with the root node; they move when they need more room
    Frame *limit;
    Node *path;  // the top frame's
    Node *owner; // of the innermost timed call
    uintptr_t stack_top;
    uintptr_t busy_at;  // the position of the caller that has claimed the recorder, or 0
    uint64_t last_tick; // up to which time has been charged
    unsigned deferred_count;
    bool has_deferred;            // calls, or the next field
    void (*put_off)(void *);      // what a sample could not do during the claim; gets the thread
    bool reports_owner;           // to the sources' `owner_ends`
    size_t barrier;               // the index of the frame that a switch of context pushed, or 0
    uint64_t overhead_ticks;      // that no node owns
    uint64_t unplaced_call_ticks; // in wrapped calls, since a stack was last charged with such
    uint64_t **counters_used;     // its instance of HookState.counters
    ThreadMemory *memory;
    Arena arena;
    Tree tree;
    struct Stack *adopted; // see adoption.h; its frame is then the second, a barrier
    Table stacks;          // see stacks.h
    Value *values;
    Usage usage;
    Trace trace;
    struct ThreadData *data;

    struct Thread *next;
    uint32_t number, threads, samples;
    uint32_t flags; // ProfileThreadFlags
    pid_t tid;
    bool has_ended;
    char name[THREAD_NAME_SIZE]; // once it has ended
} Thread;

typedef enum { THREAD_UNSEEN, THREAD_STARTING, THREAD_RECORDING, THREAD_IGNORED } ThreadLife;

typedef struct {
    uint64_t *counters; // what active rooms add to; NULL sends them to the entry hook
    Thread *thread;
    ThreadLife life;
} HookState;

extern __thread HookState hook_state
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

// NULL if the calling thread is not recorded.
static inline Thread *thread_current(void)
{
    return hook_state.thread;
}

extern Thread *all_threads __attribute__((visibility("hidden")));

// All threads so far, oldest first; follow `next`. The list only grows, so it needs no lock.
static inline Thread *threads_first(void)
{
    return __atomic_load_n(&all_threads, __ATOMIC_ACQUIRE);
}

// A source's own storage in a thread, under any address of its own as the key. Making it needs the
// claim, gives zeroed memory, and fails only when that runs out.
void *thread_find_data(const Thread *thread, const void *key);
void *thread_make_data(Thread *thread, const void *key, size_t size);

// Fills a buffer of THREAD_NAME_SIZE bytes.
void thread_read_name(const Thread *thread, char *name);
