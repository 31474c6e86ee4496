// Library calls and regions, which have names in place of hooks.
#include "runtime/sources/calls.h"

#include "runtime/base/hash.h"
#include "runtime/output/alarm.h"
#include "runtime/output/snapshots.h"
#include "runtime/record/recorder.h"
#include "runtime/record/stacks.h"

#include <errno.h>

// Samples cannot see the time that wrapped calls sleep. So it is placed in pieces of this length,
// each on the stack of the call that completes it.
#define PLACED_TICKS (1000 * NOMINAL_TICKS_PER_US)

// Calls that take less on average are brief. Their first ones are timed, and then one in so many.
#define BRIEF_TICKS (5 * NOMINAL_TICKS_PER_US)
enum { FIRST_TIMED_CALLS = 256, CALLS_PER_TIMED = 61 };

static inline Thread *claim_for(ProfileNodeKind kind, uintptr_t position)
{
    // A thread that only waits and does I/O belongs to some library, and stays out of the profile.
    if (!hook_state.thread && (kind == NODE_MPI || kind == NODE_REGION))
        recorder_start_thread();
    return frames_claim(position);
}

static inline Node *count_call(Thread *thread, const ProfwrapCallee *called, uintptr_t position)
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

static inline bool has_proved_brief(const Node *node)
{
    return node->timed_calls >= FIRST_TIMED_CALLS &&
           node->timed_ticks < node->timed_calls * BRIEF_TICKS && !trace_is_on;
}

static inline ProfwrapCall *begin(const ProfwrapCallee *callee, void *here, bool may_be_brief)
{
    uintptr_t position = call_position(here);
    Thread *thread = claim_for(callee->kind, position);
    if (!thread)
        return NULL;
    Node *node = count_call(thread, callee, position);
    // A handler has interrupted the call that the alarm is for, and this one may not bear it.
    if (!node && alarm_call)
        alarm_clear();
    bool is_timed =
        node && (!may_be_brief || !has_proved_brief(node) || node->calls % CALLS_PER_TIMED == 0);
    Frame *frame =
        node ? frames_push(thread, node, position, return_address_at(position), is_timed) : NULL;
    if (frame && node->calls == 1)
        recorder_witness(thread);
    // A thread that blocks gets no samples, which otherwise set the snapshots off.
    if (frame && is_timed && snapshot_is_due(frame->timed.start, callee->kind == NODE_WAIT))
        snapshot_take(thread);
    ProfwrapCall *call = frame ? frame_as_call(thread, frame) : NULL;
    frames_release(thread);
    return call;
}

ProfwrapCall *profwrap_call_begin(const ProfwrapCallee *callee, void *here)
{
    return begin(callee, here, false);
}

ProfwrapCall *profwrap_call_begin_brief(const ProfwrapCallee *callee, void *here)
{
    return begin(callee, here, true);
}

static void place_time(Thread *thread, uint64_t ticks)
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
                      ticks_to_ns(ticks, process.start, clock_now()));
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
    if (call == alarm_call)
        alarm_clear();
    uint64_t ticks = 0;
    Frame *frame = frame_of_call(thread, call);
    if (frame <= thread->top && frame->state != FRAME_BARRIER &&
        node_is_library_call(frame->node)) {
        frames_pop_to(thread, frame);
        add_bytes(thread, frame->node, bytes_out, bytes_in);
        ticks = frames_stop_clock(thread);
        thread->unplaced_call_ticks += ticks;
        if (ticks && thread->unplaced_call_ticks >= PLACED_TICKS) {
            place_time(thread, thread->unplaced_call_ticks);
            thread->unplaced_call_ticks = 0;
        }
        frames_pop(thread);
    }
    frames_release(thread);
    return ticks;
}

int profwrap_call_count(const ProfwrapCallee *callee, void *here, uint64_t bytes_out,
                        uint64_t bytes_in)
{
    uintptr_t position = call_position(here);
    Thread *thread = claim_for(callee->kind, position);
    if (!thread)
        return 0;
    Node *node = count_call(thread, callee, position);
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
    Thread *thread = claim_for(NODE_REGION, call_position(here));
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
