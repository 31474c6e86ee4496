// The steps of recording a wrapped call, for calls.c and for a source that must be quicker than
// calls.h allows, or that chooses which calls to time. All but the first need the claim.
#pragma once

#include "format/callee.h"
#include "runtime/output/alarm.h"
#include "runtime/output/snapshots.h"
#include "runtime/record/recorder.h"

// Samples cannot see the time that wrapped calls sleep. So it is placed in pieces of this length,
// each on the stack of the call that completes it.
#define PLACED_TICKS (1000 * NOMINAL_TICKS_PER_US)

static inline Thread *wrapped_claim(ProfileNodeKind kind, uintptr_t position)
{
    // A thread that only waits and does I/O belongs to some library, and stays out of the profile.
    if (!hook_state.thread && (kind == NODE_MPI || kind == NODE_REGION))
        recorder_start_thread();
    return frames_claim(position);
}

// Returns the call's node; NULL if another wrapped call has made it.
__attribute__((always_inline)) static inline Node *
wrapped_count(Thread *thread, const ProfwrapCallee *called, uintptr_t position)
{
    Caller caller = recorder_find_caller(thread, position, NULL);
    Node *node = tree_find(&thread->tree, caller.path, (uintptr_t)called, caller.site);
    if (!node && !node_is_library_call(caller.path)) {
        Callee callee = {(uintptr_t)called, .name = called->name, .kind = called->kind};
        node = tree_child(&thread->tree, &thread->arena, caller.path, &callee, caller.site);
    }
    if (node)
        node->calls++;
    return node;
}

// `node` may be NULL, and then so is the result. Samples give an untimed call its time.
__attribute__((always_inline)) static inline ProfwrapCall *
wrapped_begin(Thread *thread, Node *node, uintptr_t position, bool is_timed)
{
    // A handler has interrupted the call that the alarm is for, and this one may not bear it.
    if (!node && alarm_call)
        alarm_clear();
    Frame *frame =
        node ? frames_push(thread, node, position, return_address_at(position), is_timed) : NULL;
    if (!frame)
        return NULL;
    if (node->calls == 1)
        recorder_witness(thread);
    // A thread that blocks gets no samples, which otherwise set the snapshots off.
    if (is_timed && snapshot_is_due(frame->timed.start, node->callee.kind == NODE_WAIT))
        snapshot_take(thread);
    return frame_as_call(thread, frame);
}

// Makes the call's frame the top one. NULL if it is gone, as after a jump out of a handler.
static inline Frame *wrapped_return_to(Thread *thread, const ProfwrapCall *call)
{
    if (call == alarm_call)
        alarm_clear();
    Frame *frame = frame_of_call(thread, call);
    if (frame > thread->top || frame->state == FRAME_BARRIER || !node_is_library_call(frame->node))
        return NULL;
    frames_pop_to(thread, frame);
    return frame;
}

void wrapped_place_time(Thread *thread);

// Ends the call in the top frame, and returns its duration; 0 if it was not timed.
__attribute__((always_inline)) static inline uint64_t wrapped_end(Thread *thread)
{
    uint64_t ticks = frames_stop_clock(thread);
    if (ticks && (thread->unplaced_call_ticks += ticks) >= PLACED_TICKS)
        wrapped_place_time(thread);
    thread->top--;
    frames_settle(thread);
    return ticks;
}
