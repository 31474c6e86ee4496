// The slow paths of the hooks; hooks/layout.h declares those that the hooks call.
#pragma once

#include "runtime/record/frames.h"
#include "runtime/sources/calls.h"

// Starts recording the process and the calling thread, if it is time to.
void recorder_start_thread(void);

// Pops what has ended before a call at `position`, and returns the node of its caller.
// `site` is where the callee's -mfentry hook returns to, or 0 for a wrapped library call.
Node *recorder_find_caller(Thread *thread, uintptr_t position, uintptr_t site);

// The node of a library call, if the caller is plain to see and has made it before; else NULL.
// `*latest` keeps the answer for next time, and threads may share it. Like the hooks' own fast
// path, this needs no claim.
static inline Node *recorder_known_call(const ProfwrapCallee *callee, void *here, Node **latest)
{
    const Frame *top = HOOK_STATE.top;
    if (!HOOK_STATE.limit || top->position <= call_position(here))
        return NULL;
    Node *node = __atomic_load_n(latest, __ATOMIC_RELAXED);
    if (node && node->callee.key == (uintptr_t)callee && node->parent->slot == top->slot)
        return node;
    const Thread *thread = HOOK_STATE.thread;
    return *latest = tree_find(&thread->tree, frame_node(thread, top), (uintptr_t)callee);
}

static inline bool recorder_is_outside_functions(void)
{
    const Frame *top = HOOK_STATE.top;
    return !HOOK_STATE.thread || top == HOOK_STATE.thread->frames;
}
