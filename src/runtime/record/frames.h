// The calling thread's stack of active calls, and the clock that runs over it.
//
// Time is charged at the start and end of each timed call, to the innermost one until then: the
// owner. The reader divides an owner's time among the stacks that were sampled beneath it.
//
// Everything here but frames_claim needs the claim, and touches only general registers.
#pragma once

#include "runtime/base/process.h"
#include "runtime/base/signal_stack.h"
#include "runtime/record/thread.h"
#include "runtime/record/usage.h"

// The position that the wrapper of a library call would have with an entry hook.
static inline uintptr_t call_position(void *here)
{
    return (uintptr_t)here - 16;
}

// Of the call at this position; 0 on processors whose calls leave it in a register.
static inline uintptr_t return_address_at(uintptr_t position)
{
#ifdef __x86_64__
    return ((const uintptr_t *)position)[1];
#else
    (void)position;
    return 0;
#endif
}

// Grows with each call. It wraps around, so any other stack is deeper than the thread's own.
static inline uintptr_t stack_depth(const Thread *thread, uintptr_t position)
{
    return thread->stack_top - position;
}

// Whether the call at `earlier` must be over, given that nothing lives at or beyond `position`. A
// handler on the signal stack is beneath all that it interrupted, wherever that stack lies.
static inline bool position_is_dead(const Thread *thread, uintptr_t earlier, uintptr_t position)
{
    return stack_depth(thread, earlier) >= stack_depth(thread, position) &&
           (!signal_stack_holds(position) || signal_stack_holds(earlier));
}

static inline bool frame_is_dead(const Thread *thread, const Frame *frame, uintptr_t position)
{
    return frame->state != FRAME_BARRIER && position_is_dead(thread, frame->position, position);
}

// A function may become counted while it has a frame, which no exit hook may then take away.
static inline bool frame_has_lost_hooks(const Frame *frame)
{
    const Function *function = frame->node->callee.function;
    return function && function->state == FUNCTION_COUNTED && frame->state != FRAME_BARRIER;
}

// Takes the recorder for a caller at `position`, and keeps the hooks of signal handlers out.
// NULL if this thread is not recorded, or was interrupted while it held the claim.
static inline Thread *frames_claim(uintptr_t position)
{
    Thread *thread = hook_state.thread;
    // A holder that is no longer on the stack was left by a jump out of a handler.
    if (!thread || process.has_stepped_aside ||
        (thread->busy_at && !position_is_dead(thread, thread->busy_at, position)))
        return NULL;
    thread->busy_at = position;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return thread;
}

// For a call that was refused the claim.
void frames_defer_call(Thread *thread, uintptr_t key, uintptr_t site, const Module *module);

// The runtime has called libc, whose functions the program may have replaced with its own. Those
// were not the program's calls.
static inline void frames_forget_deferred(Thread *thread)
{
    thread->deferred_count = 0;
}

void frames_do_deferred(Thread *thread, uintptr_t position);

static inline void frames_release(Thread *thread)
{
    uintptr_t position = thread->busy_at;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    thread->busy_at = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (__builtin_expect(thread->has_deferred, 0))
        frames_do_deferred(thread, position);
}

// After the top frame has changed: calls that are only counted now belong to its path. No hook
// tells when a tail call returns, so there they go to the entry hook.
static inline void frames_settle(Thread *thread)
{
    const Frame *top = thread->top;
    __atomic_store_n(&thread->path, top->node->target, __ATOMIC_RELAXED);
    hook_state.counters = top->state == FRAME_TAIL ? NULL : thread->path->counters;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (frame_has_lost_hooks(top))
        hook_state.counters = NULL;
}

// Does what takes system calls or libc at the end of an owner's stretch, and returns the time.
uint64_t frames_end_stretch(Thread *thread, uint64_t now);

// Charges the time so far to the owner, and returns the time now.
static inline uint64_t frames_change_owner(Thread *thread, Node *next)
{
    uint64_t now = clock_ticks();
    if (__builtin_expect(now - thread->last_tick >= LONG_STRETCH_TICKS || thread->reports_owner, 0))
        now = frames_end_stretch(thread, now);
    thread->owner->owned_ticks += elapsed(thread->last_tick, now);
    thread->last_tick = now;
    thread->owner = next;
    return now;
}

// The time between the two is the profiler's own, and no node's.
void frames_begin_overhead(Thread *thread);
void frames_end_overhead(Thread *thread);

// Returns the node that stands for a call through `node`: in a recursion, that of the outer call.
static inline Node *frames_note_entry(Node *node)
{
    if (!node_is_recursive(node))
        node->target->entered_by = node;
    return node->target->entered_by;
}

bool frames_grow(Thread *thread);

// Starts a call, without counting it. NULL if the stack is full.
static inline Frame *frames_push(Thread *thread, Node *node, uintptr_t position,
                                 uintptr_t return_address, bool is_timed)
{
    if (thread->top == thread->limit && !frames_grow(thread))
        return NULL;
    Node *entry = frames_note_entry(node);
    Frame *frame = thread->top + 1;
    frame->node = node;
    frame->position = position;
    frame->return_address = return_address;
    frame->state = is_timed ? FRAME_TIMED : FRAME_UNTIMED;
    if (is_timed) {
        frame->timed.outer_owner = thread->owner;
        frame->timed.start = frames_change_owner(thread, entry);
    }
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    thread->top = frame;
    frames_settle(thread);
    return frame;
}

void frames_report_call(Thread *thread, Node *site, uint64_t start, uint64_t ticks);

// Ends the timing of the top frame, if it is timed, and returns its duration.
static inline uint64_t frames_stop_clock(Thread *thread)
{
    Frame *frame = thread->top;
    if (frame->state != FRAME_TIMED)
        return 0;
    frame->state = FRAME_UNTIMED;
    uint64_t now = frames_change_owner(thread, frame->timed.outer_owner);
    uint64_t ticks = elapsed(frame->timed.start, now);
    Node *node = frame->node;
    node->timed_calls++;
    node->timed_ticks += ticks;
    if (__builtin_expect(node->reports_calls || node->timed_calls == 1, 0))
        frames_report_call(thread, node, frame->timed.start, ticks);
    if (node->callee.function) {
        function_add_call(node->callee.function, ticks, now, node_is_recursive(node));
    } else if (node_is_library_call(node)) {
        uint64_t unread = elapsed(thread->usage.moment.ticks, now);
        thread->usage.call_ticks += ticks < unread ? ticks : unread;
    }
    if (trace_is_on)
        trace_add(&thread->trace, node->entry.index, frame->timed.start, ticks);
    return ticks;
}

// For a call that has ended as it should.
static inline void frames_pop(Thread *thread)
{
    frames_stop_clock(thread);
    thread->top--;
    frames_settle(thread);
}

// For a call that has ended unseen, or any other frame.
void frames_abandon(Thread *thread);

static inline void frames_pop_to(Thread *thread, const Frame *new_top)
{
    while (thread->top > new_top)
        frames_abandon(thread);
}

// Pops the frames whose calls ended unseen, by a throw, a jump or a tail call, and those whose end
// will not be seen.
static inline void frames_pop_dead(Thread *thread, uintptr_t position)
{
    while (thread->top->state == FRAME_TAIL || frame_is_dead(thread, thread->top, position) ||
           frame_has_lost_hooks(thread->top))
        frames_abandon(thread);
}

// For a function whose frame must not be missed: it opens a region, or switches to another stack.
static inline void frames_keep_hooks(const Thread *thread)
{
    if (thread->path->callee.function)
        thread->path->callee.function->keeps_hooks = true;
}

// Whether the return address of the call in `frame` is where it was. Only for a frame on the stack
// that is in use, above the stack pointer.
static inline bool frame_may_go_on(const Frame *frame)
{
    return return_address_at(frame->position) == frame->return_address;
}

// A wrapped call is known by the offset of its frame, since frames move. It is never 0 or 1.
static inline ProfwrapCall *frame_as_call(const Thread *thread, const Frame *frame)
{
    return (ProfwrapCall *)((const char *)frame - (const char *)thread->frames);
}

static inline Frame *frame_of_call(const Thread *thread, const ProfwrapCall *call)
{
    return (Frame *)((char *)thread->frames + (uintptr_t)call);
}
