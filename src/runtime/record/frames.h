// The calling thread's stack of active calls, and the clock that runs over it.
//
// Time is charged at the start and end of each timed call, to the innermost one until then: the
// owner. Samples later divide an owner's time among the short, untimed calls beneath it.
//
// Everything here but frames_claim needs the claim, and touches only general registers.
#pragma once

#include "runtime/base/clock.h"
#include "runtime/record/counter_readings.h"
#include "runtime/record/thread.h"

// Timing a call costs about 40 ns, so from this length on it adds a fifth of a percent.
#define LONG_CALL_TICKS (20 * NOMINAL_TICKS_PER_US)
enum { CALLS_PER_BATCH = 32 };

// The child that was entered.
static inline Node *frame_edge(const Thread *thread, const Frame *frame)
{
    return thread->tree.nodes[frame->slot->index];
}

// The call path: that child or, in a recursion, its ancestor.
static inline Node *frame_node(const Thread *thread, const Frame *frame)
{
    return frame_edge(thread, frame)->target;
}

static inline bool frame_is_timed(const Frame *frame)
{
    return frame->position & 1;
}

static inline uintptr_t frame_position(const Frame *frame)
{
    if (frame->position == POSITION_TAIL)
        return frame->tail.position;
    return frame->position + frame_is_timed(frame);
}

// The position that the wrapper of a library call would have with an entry hook.
static inline uintptr_t call_position(void *here)
{
    return (uintptr_t)here - 16;
}

// Grows with each call. It wraps around, so any other stack is deeper than the thread's own.
static inline uintptr_t stack_depth(const Thread *thread, uintptr_t position)
{
    return thread->stack_top - position;
}

// Whether a frame's call must be over, given that nothing lives at or beyond `position`.
static inline bool frame_is_dead(const Thread *thread, const Frame *frame, uintptr_t position)
{
    return frame->position != POSITION_BARRIER &&
           stack_depth(thread, frame_position(frame)) >= stack_depth(thread, position);
}

// Takes the recorder for a caller at `position`, and keeps the hooks of signal handlers out.
// NULL if this thread is not recorded, or was interrupted while it held the claim.
static inline Thread *frames_claim(uintptr_t position)
{
    Thread *thread = HOOK_STATE.thread;
    // A holder that is no longer on the stack was left by a jump out of a handler.
    if (!thread ||
        (thread->busy_at && stack_depth(thread, position) > stack_depth(thread, thread->busy_at)))
        return NULL;
    thread->busy_at = position;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    HOOK_STATE.limit = NULL;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return thread;
}

// For a call that was refused the claim.
void frames_defer_call(Thread *thread, const Callee *callee);
void frames_count_deferred(Thread *thread);

static inline void frames_release(Thread *thread)
{
    uintptr_t position = thread->busy_at;
    for (;;) {
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        HOOK_STATE.limit = thread->limit;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        thread->busy_at = 0;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        if (__builtin_expect(!thread->deferred_count, 1))
            return;
        frames_claim(position);
        frames_count_deferred(thread);
    }
}

// Charges the time so far to the owner, and returns the time now.
static inline uint64_t frames_change_owner(Thread *thread, Node *next)
{
    if (__builtin_expect(thread->counters != NULL, 0))
        counter_readings_charge(thread);
    uint64_t now = clock_ticks();
    thread->owner->own_ticks += elapsed(thread->last_tick, now);
    thread->last_tick = now;
    thread->owner = next;
    return now;
}

// Enters a child of the top frame's node, without counting the call. NULL if the stack is full.
static inline Frame *frames_push(Thread *thread, Node *edge, uintptr_t position)
{
    if (HOOK_STATE.top >= thread->limit) {
        thread->flags |= THREAD_TOO_DEEP;
        return NULL;
    }
    Frame *frame = HOOK_STATE.top + 1;
    frame->slot = edge->slot;
    frame->position = position;
    if (!node_is_short(edge)) {
        frame->position = position - 1;
        frame->timed.outer_owner = thread->owner;
        frame->timed.start = frames_change_owner(thread, edge->target);
    }
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    HOOK_STATE.top = frame;
    return frame;
}

// Ends the timing of the top frame, and returns its duration.
static inline uint64_t frames_stop_clock(Thread *thread, Frame *frame)
{
    frame->position++;
    uint64_t now = frames_change_owner(thread, frame->timed.outer_owner);
    uint64_t ticks = elapsed(frame->timed.start, now);
    if (trace_is_on)
        trace_add(&thread->trace, frame->slot->index, frame->timed.start, ticks);
    return ticks;
}

// The same for a function, which from now on is only counted if its calls have proved short.
void frames_stop_function_clock(Thread *thread, Frame *frame);

// Goes back to timing a node whose calls have become long.
void frames_time_again(Node *node);

void frames_pop(Thread *thread);

static inline void frames_pop_to(Thread *thread, const Frame *new_top)
{
    while (HOOK_STATE.top > new_top)
        frames_pop(thread);
}

// Pops the frames whose calls ended unseen: by a throw, a jump or a tail call.
static inline void frames_pop_dead(Thread *thread, uintptr_t position)
{
    while (HOOK_STATE.top->position == POSITION_TAIL ||
           frame_is_dead(thread, HOOK_STATE.top, position))
        frames_pop(thread);
}

// Whether the return address of the tail call in `frame` is where it was. Only for a frame on the
// stack that is in use, above the stack pointer.
static inline bool frame_tail_may_go_on(const Frame *frame)
{
    return ((const uintptr_t *)frame->tail.position)[1] == frame->tail.return_address;
}
