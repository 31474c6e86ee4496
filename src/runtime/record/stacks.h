// A thread's tree of stacks: what walking the real stack finds, merged with the frames that hooks
// and wrappers saw. Counted functions, libraries and programs without hooks are all the same case.
// format/profile_format.h describes the frames. Recursion is folded, so that memory stays bounded.
//
// These need the claim, and may use vector registers.
#pragma once

#include "runtime/record/thread.h"

#include <ucontext.h>

typedef struct Stack {
    Entry entry;
    struct Stack *parent; // NULL for the empty stack
    Node *node;
    const void *origin; // a Module, or a plain library's link_map: what tells stacks apart
    uintptr_t function, address;
    uint32_t flags; // ProfileStackFlags
    uint32_t depth;
    const Module *module;
    const char *name;
    Value *values;
} Stack;

// The stack that a signal interrupted. NULL when memory runs out.
Stack *stacks_take_interrupted(Thread *thread, const ucontext_t *context);

// The stack of the function whose hook or wrapper has this position; for a function of ours that
// pushes no frame, the position PROFWRAP_HERE - 8 gives its caller's stack. It takes 1 to 2 us.
// `flags` is 0 or STACK_PROFILER.
Stack *stacks_take_here(Thread *thread, uintptr_t position, uint32_t flags);

// The stack that matches one of another thread, with none of its calls timed.
Stack *stacks_copy(Thread *thread, const Stack *model);

// The frames without hooks that another thread's stack has beneath its owner, beneath this one.
Stack *stacks_copy_beneath(Thread *thread, Node *owner, const Stack *model);

// The node whose time the stack divides.
Node *stacks_owner(Thread *thread, const Stack *stack);

// The innermost frames that both have, perhaps with a call at another address.
Stack *stacks_common_part(Stack *a, Stack *b);

// Adds time to a stack, and tells the sources through `stack_charged`.
void stacks_charge(Thread *thread, Stack *stack, Metric *metric, uint64_t ns);
