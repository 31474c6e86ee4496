// What the hooks call; hooks/layout.h declares those functions. These serve wrapped calls too.
#pragma once

#include "runtime/record/frames.h"

// Starts recording the process and the calling thread, if it is time to.
void recorder_start_thread(void);

// Where a call comes from.
typedef struct {
    Node *path;
    uintptr_t site;
} Caller;

Caller recorder_search_caller(Thread *thread, uintptr_t position, const Function *callee);

// Pops what has ended before a call at `position`. `callee` is NULL for a wrapped call.
static inline Caller recorder_find_caller(Thread *thread, uintptr_t position,
                                          const Function *callee)
{
    const Frame *top = thread->top;
    if (top->state == FRAME_TAIL || frame_is_dead(thread, top, position) ||
        frame_has_lost_hooks(top))
        return recorder_search_caller(thread, position, callee);
    return (Caller){thread->path, return_address_at(position)};
}

// For a call whose frame has just been pushed, the first through its node. If frames without hooks
// may lie between it and its parent, keeps the stack that shows them.
void recorder_witness(Thread *thread);

// The node of a wrapped call, if the top frame's path has made it from here before; else NULL.
// This needs no claim.
static inline Node *recorder_known_call(const ProfwrapCallee *callee, void *here)
{
    const Thread *thread = hook_state.thread;
    return thread && !thread->busy_at ? tree_find(&thread->tree, thread->path, (uintptr_t)callee,
                                                  return_address_at(call_position(here)))
                                      : NULL;
}

static inline bool recorder_is_outside_functions(void)
{
    const Thread *thread = hook_state.thread;
    return !thread || (thread->top == thread->frames && !hook_state.counters);
}
