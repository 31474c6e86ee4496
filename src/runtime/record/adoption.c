#include "runtime/record/adoption.h"

#include "runtime/record/frames.h"

Stack *adoption_copy(const Stack *original)
{
    Thread *thread = original ? frames_claim(call_position(PROFWRAP_HERE)) : NULL;
    if (!thread)
        return NULL;
    Stack *copy = stacks_copy(thread, original);
    frames_release(thread);
    return copy;
}

bool adoption_begin(Stack *copy, void *here)
{
    Thread *thread = copy ? frames_claim(call_position(here)) : NULL;
    if (!thread)
        return false;
    frames_pop_dead(thread, call_position(here));
    const Stack *hooked = copy;
    while (hooked && !hooked->node)
        hooked = hooked->parent;
    // A thread that is in calls of its own keeps to those.
    Frame *frame = thread->top == thread->frames
                       ? frames_push(thread, hooked ? hooked->node : &thread->tree.root,
                                     call_position(here), 0, false)
                       : NULL;
    if (frame) {
        frame->state = FRAME_BARRIER;
        frames_settle(thread);
        thread->adopted = copy;
    }
    frames_release(thread);
    return frame;
}

void adoption_end(void)
{
    Thread *thread = frames_claim(call_position(PROFWRAP_HERE));
    if (!thread)
        return;
    thread->adopted = NULL;
    frames_pop_to(thread, thread->frames);
    frames_release(thread);
}
