// Library calls and regions, which have names in place of hooks.
#include "runtime/sources/calls.h"

#include "runtime/base/hash.h"
#include "runtime/output/alarm.h"
#include "runtime/output/snapshots.h"
#include "runtime/record/recorder.h"
#include "runtime/sources/sample/sampler.h"

static inline Thread *claim_for(ProfileNodeKind kind, uintptr_t position)
{
    // A thread that only waits and does I/O belongs to some library, and stays out of the profile.
    if (!HOOK_STATE.thread && (kind == NODE_MPI || kind == NODE_REGION))
        recorder_start_thread();
    return frames_claim(position);
}

static inline Node *count_call(Thread *thread, const ProfwrapCallee *called, uintptr_t position)
{
    const Frame *top = HOOK_STATE.top;
    Node *caller = frame_node(thread, top);
    if (top->position <= position)
        caller = recorder_find_caller(thread, position, 0);
    if (node_is_library_call(caller))
        return NULL;
    Node *node = tree_find(&thread->tree, caller, (uintptr_t)called);
    if (!node) {
        Callee callee = {(uintptr_t)called, .name = called->name, .kind = called->kind};
        node = tree_child(&thread->tree, caller, &callee);
    }
    if (node)
        node->slot->calls++;
    return node;
}

ProfwrapCall *profwrap_call_begin(const ProfwrapCallee *callee, void *here)
{
    uintptr_t position = call_position(here);
    Thread *thread = claim_for(callee->kind, position);
    if (!thread)
        return NULL;
    Node *node = count_call(thread, callee, position);
    // A handler has interrupted the call that the alarm is for, and this one may not bear it.
    if (!node && alarm_call && thread->number == 0)
        alarm_clear();
    Frame *frame = node ? frames_push(thread, node, position) : NULL;
    // A thread that blocks gets no samples, which otherwise set the snapshots off.
    if (frame && snapshot_is_due(frame->timed.start, callee->kind == NODE_WAIT))
        snapshot_take(thread);
    frames_release(thread);
    return (ProfwrapCall *)frame;
}

uint64_t profwrap_call_end(ProfwrapCall *call, uint64_t bytes_out, uint64_t bytes_in)
{
    Frame *frame = (Frame *)call;
    if (!frame)
        return 0;
    if (call == alarm_call)
        alarm_clear();
    Thread *thread = frames_claim(call_position(PROFWRAP_HERE));
    if (!thread)
        return 0;
    uint64_t ticks = 0;
    if (frame > thread->frames && frame <= HOOK_STATE.top && frame_is_timed(frame)) {
        frames_pop_to(thread, frame);
        frame_edge(thread, frame)->bytes_out += bytes_out;
        // Not when 0: another thread may be adding through profwrap_mpi_bytes_in.
        if (bytes_in)
            frame_edge(thread, frame)->bytes_in += bytes_in;
        ticks = frames_stop_clock(thread, frame);
        sampler_add_library_call(thread, ticks);
        HOOK_STATE.top = frame - 1;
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
    if (node) {
        node->bytes_out += bytes_out;
        node->bytes_in += bytes_in;
    }
    frames_release(thread);
    return node != NULL;
}

// A high bit is set so that it is no address.
static uintptr_t region_key(const char *name)
{
    return hash_text(HASH_START, name) >> 2 | UINT64_C(1) << 62;
}

// Between the enclosing function and its callees, where no exit hook mistakes it for either. The
// stack pointer may yet rise above `here`: past pushed arguments, or out of Fortran's entry point.
static uintptr_t region_position(const Thread *thread, void *here)
{
    const Frame *top = HOOK_STATE.top;
    if (top == thread->frames)
        return (thread->stack_top & -16) - 12;
    if (top->position == POSITION_BARRIER)
        return (uintptr_t)here - 12;
    return frame_position(top) - (frame_node(thread, top)->callee.kind == NODE_REGION ? 0 : 4);
}

void profwrap_region_open(const char *name, void *here)
{
    Thread *thread = claim_for(NODE_REGION, call_position(here));
    if (!thread)
        return;
    frames_pop_dead(thread, call_position(here));
    Callee callee = {region_key(name), .name = name, .kind = NODE_REGION};
    Node *node = tree_child(&thread->tree, frame_node(thread, HOOK_STATE.top), &callee);
    if (node) {
        node->slot->calls++;
        frames_push(thread, node, region_position(thread, here));
    }
    frames_release(thread);
}

void profwrap_region_close(const char *name)
{
    uintptr_t position = call_position(PROFWRAP_HERE), key = region_key(name);
    Thread *thread = frames_claim(position);
    if (!thread)
        return;
    Frame *frame = HOOK_STATE.top;
    // If this is the function's last statement and a tail call, its regions have ended already.
    if (frame->position == POSITION_TAIL && !frame_tail_may_go_on(frame))
        frame--;
    for (; frame > thread->frames && frame_node(thread, frame)->callee.kind == NODE_REGION;
         frame--) {
        if (frame_node(thread, frame)->callee.key == key) {
            frames_pop_to(thread, frame - 1);
            break;
        }
    }
    frames_release(thread);
}
