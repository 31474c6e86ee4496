// Walks the real stack, and merges what it finds with the thread's frames into one list of steps,
// outermost first. A frame belongs to the function on the real stack that holds its position.
#pragma once

#include "runtime/code/walk.h"
#include "runtime/record/thread.h"

// Of a deeper stack, only the frames with hooks are known beyond the innermost of these.
enum { MOST_WALKED = 256, MOST_STEPS = 192 };

// One frame of a Stack.
typedef struct {
    Node *node;
    const void *origin;
    uintptr_t function, address;
    uint32_t flags;
    uint32_t path_depth;               // of the innermost path with hooks so far
    bool is_library;                   // `origin` is a link_map
    const WalkFrame *caller, *entered; // for a library's name; `caller` may be NULL
    const struct Stack *copied;        // the same frame in another thread, whose names it takes
} Step;

typedef struct StackWork {
    WalkCache cache;
    WalkFrame walked[MOST_WALKED];
    Step steps[MOST_STEPS];
} StackWork;

// Fills work->steps, and returns how many there are. The arguments are those of stacks.h.
size_t merge_stack(StackWork *work, const Thread *thread, const ucontext_t *context,
                   uintptr_t position, uint32_t flags);
