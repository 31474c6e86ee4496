// Library calls and regions, which have names in place of hooks.
#include "runtime/sources/calls.h"

#include "runtime/base/hash.h"
#include "runtime/record/stacks.h"
#include "runtime/sources/wrapped.h"

#include <errno.h>

ProfwrapCall *profwrap_call_begin(const ProfwrapCallee *callee, void *here)
{
    uintptr_t position = call_position(here);
    Thread *thread = wrapped_claim(callee->kind, position);
    if (!thread)
        return NULL;
    ProfwrapCall *call =
        wrapped_begin(thread, wrapped_count(thread, callee, position), position, true);
    frames_release(thread);
    return call;
}

void wrapped_place_time(Thread *thread)
{
    int saved_errno = errno;
    // The clock has stopped, but the time is that for which the call was the owner.
    Frame *frame = thread->top;
    thread->owner = frame->node->target->entered_by;
    frame->state = FRAME_TIMED;
    Stack *stack = stacks_take_here(thread, frame->position, 0);
    frame->state = FRAME_UNTIMED;
    thread->owner = frame->timed.outer_owner;
    if (stack)
        stacks_charge(thread, stack, &metric_in_call,
                      ticks_to_ns(thread->unplaced_call_ticks, process.start, clock_now()));
    thread->unplaced_call_ticks = 0;
    errno = saved_errno;
}

static inline void add_bytes(Thread *thread, Node *node, uint64_t bytes_out, uint64_t bytes_in)
{
    values_add(&thread->arena, &node->values, &metric_bytes_out, bytes_out);
    values_add(&thread->arena, &node->values, &metric_bytes_in, bytes_in);
}

uint64_t profwrap_call_end(ProfwrapCall *call, uint64_t bytes_out, uint64_t bytes_in)
{
    Thread *thread = call ? frames_claim(call_position(PROFWRAP_HERE)) : NULL;
    if (!thread)
        return 0;
    Frame *frame = wrapped_return_to(thread, call);
    if (frame)
        add_bytes(thread, frame->node, bytes_out, bytes_in);
    uint64_t ticks = frame ? wrapped_end(thread) : 0;
    frames_release(thread);
    return ticks;
}

int profwrap_call_count(const ProfwrapCallee *callee, void *here, uint64_t bytes_out,
                        uint64_t bytes_in)
{
    uintptr_t position = call_position(here);
    Thread *thread = wrapped_claim(callee->kind, position);
    if (!thread)
        return 0;
    Node *node = wrapped_count(thread, callee, position);
    if (node && node->calls == 1 && frames_push(thread, node, position, 0, false)) {
        recorder_witness(thread);
        frames_pop(thread);
    }
    if (node)
        add_bytes(thread, node, bytes_out, bytes_in);
    if (node && !bytes_out != !bytes_in)
        node->attached = values_cell(&thread->arena, &node->values,
                                     bytes_out ? &metric_bytes_out : &metric_bytes_in);
    frames_release(thread);
    return node != NULL;
}

// A high bit is set so that it is no address.
static uintptr_t region_key(const char *name)
{
    return hash_text(HASH_START, name) >> 2 | UINT64_C(1) << 62;
}

static bool is_region(const Frame *frame)
{
    return frame->state != FRAME_BARRIER && frame->node->callee.kind == NODE_REGION;
}

// Between the enclosing function and its callees, where no exit hook mistakes it for either. The
// stack pointer may yet rise above `here`: past pushed arguments, or out of Fortran's entry point.
static uintptr_t region_position(const Thread *thread, void *here)
{
    const Frame *top = thread->top;
    if (top == thread->frames)
        return (thread->stack_top & -16) - 12;
    if (top->state == FRAME_BARRIER)
        return (uintptr_t)here - 12;
    return top->position - (is_region(top) ? 0 : 4);
}

void profwrap_region_open(const char *name, void *here)
{
    Thread *thread = wrapped_claim(NODE_REGION, call_position(here));
    if (!thread)
        return;
    frames_pop_dead(thread, call_position(here));
    frames_keep_hooks(thread);
    Callee callee = {region_key(name), .name = name, .kind = NODE_REGION};
    Node *node = tree_child(&thread->tree, &thread->arena, thread->path, &callee, SITE_UNKNOWN);
    if (node) {
        node->calls++;
        frames_push(thread, node, region_position(thread, here), 0, true);
    }
    frames_release(thread);
}

void profwrap_region_close(const char *name)
{
    uintptr_t position = call_position(PROFWRAP_HERE), key = region_key(name);
    Thread *thread = frames_claim(position);
    if (!thread)
        return;
    Frame *frame = thread->top;
    // If this is the function's last statement and a tail call, its regions have ended already.
    if (frame->state == FRAME_TAIL && !frame_may_go_on(frame))
        frame--;
    for (; is_region(frame); frame--) {
        if (frame->node->callee.key == key) {
            frames_pop_to(thread, frame - 1);
            break;
        }
    }
    frames_release(thread);
}
