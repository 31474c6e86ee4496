#include "runtime/record/recorder.h"

#include "runtime/base/process.h"
#include "runtime/base/vectors.h"
#include "runtime/code/modules.h"
#include "runtime/record/tail_calls.h"
#include "runtime/sources/sample/light.h"

#include <stddef.h>

#define CHECK_OFFSET(type, field, offset) _Static_assert(offsetof(type, field) == offset, "")
CHECK_OFFSET(HookState, top, STATE_TOP);
CHECK_OFFSET(HookState, limit, STATE_LIMIT);
CHECK_OFFSET(Frame, slot, FRAME_SLOT);
CHECK_OFFSET(Frame, position, FRAME_POSITION);
CHECK_OFFSET(Frame, tail.position, FRAME_TAIL_POSITION);
CHECK_OFFSET(Frame, tail.return_address, FRAME_TAIL_RETURN);
CHECK_OFFSET(Frame, tail.jump, FRAME_TAIL_JUMP);
CHECK_OFFSET(Slot, key, SLOT_KEY);
CHECK_OFFSET(Slot, calls, SLOT_CALLS);
CHECK_OFFSET(Slot, children, SLOT_CHILDREN);
CHECK_OFFSET(Slot, child_mask, SLOT_CHILD_MASK);
_Static_assert(sizeof(Slot) == SLOT_SIZE, "");
_Static_assert(sizeof(Frame) == FRAME_SIZE, "");

// How far below a tail call into a library its callbacks are still recognised.
enum { DEEPEST_CALLBACK = 64 << 10 };
// Addresses further apart than this are taken to be in different files.
enum { LARGEST_CODE = 1 << 27 };

static void start_thread(void *unused)
{
    (void)unused;
    HOOK_STATE.life = THREAD_STARTING;
    process_start();
    thread_start();
}

void recorder_start_thread(void)
{
    // An ifunc resolver runs before the loader has filled in thread-local variables.
    if (!HOOK_STATE.top)
        HOOK_STATE.top = &thread_idle_frame;
    if (HOOK_STATE.life == THREAD_UNSEEN && process_can_start())
        call_keeping_vectors(start_thread, NULL);
}

static uintptr_t return_address(uintptr_t position)
{
    return ((const uintptr_t *)position)[1];
}

// As when the top frame's function jumped to qsort, which now calls a comparison.
static bool is_callback_of_tail_call(const Frame *top, uintptr_t position)
{
    uintptr_t distance = return_address(position) - top->tail.return_address;
    return top->tail.position - position < DEEPEST_CALLBACK &&
           distance + LARGEST_CODE > 2 * LARGEST_CODE && frame_tail_may_go_on(top);
}

Node *recorder_find_caller(Thread *thread, uintptr_t position, uintptr_t site)
{
    Frame *top = HOOK_STATE.top;
    if (top->position == POSITION_TAIL) {
        if (top->tail.position != position) {
            if (is_callback_of_tail_call(top, position))
                top->position = top->tail.position;
        } else if (frame_tail_may_go_on(top) &&
                   (!site || tail_call_reaches(top->tail.jump, site,
                                               frame_node(thread, top)->callee.key == site))) {
            // The callee takes over the frame, so a chain of tail calls needs no more memory.
            HOOK_STATE.top = top - 1;
            return frame_node(thread, top);
        }
    }
    frames_pop_dead(thread, position);
    return frame_node(thread, HOOK_STATE.top);
}

static void load_module(void *file)
{
    modules_load(file);
}

void profwrap_enter(uintptr_t key, uintptr_t position, uintptr_t site, ProfwrapModule *file)
{
    if (process_lacks_thread_storage())
        return;
    if (!HOOK_STATE.thread)
        recorder_start_thread();
    Thread *thread = frames_claim(position);
    if (thread && !file->record)
        call_keeping_vectors(load_module, file);
    Callee callee = {key, site, {file->record}, NODE_FUNCTION};
    if (!thread) {
        if (HOOK_STATE.thread && file->record)
            frames_defer_call(HOOK_STATE.thread, &callee);
        return;
    }
    // The hooks may have missed because the caller's slot has an outdated table.
    slot_share_children(HOOK_STATE.top->slot, frame_node(thread, HOOK_STATE.top)->slot);
    Node *caller;
    if (key == site) {
        caller = recorder_find_caller(thread, position, site);
    } else {
        // A function that was inlined has the same position as its caller.
        frames_pop_dead(thread, position - 8);
        caller = frame_node(thread, HOOK_STATE.top);
    }
    Node *child = tree_find(&thread->tree, caller, key);
    if (!child && file->record)
        child = tree_child(&thread->tree, caller, &callee);
    if (child) {
        child->slot->calls++;
        frames_push(thread, child, position);
    }
    frames_release(thread);
}

static bool is_frame_of(const Thread *thread, const Frame *frame, uintptr_t key, uintptr_t position)
{
    if (frame->position == POSITION_BARRIER || frame->position == POSITION_TAIL)
        return false;
    return key ? frame_node(thread, frame)->callee.key == key : frame_position(frame) == position;
}

// The frame of the function that is leaving. NULL if it has none: it began on another thread's
// stack of frames, past the limit, or with its entry hook switched off.
static Frame *find_own_frame(const Thread *thread, uintptr_t key, uintptr_t position)
{
    for (Frame *frame = HOOK_STATE.top; frame > thread->frames; frame--) {
        if (is_frame_of(thread, frame, key, position))
            return frame;
        if (frame->position != POSITION_BARRIER &&
            frame_node(thread, frame)->callee.kind != NODE_REGION &&
            !frame_is_dead(thread, frame, position))
            break;
    }
    return NULL;
}

static void leave_by_tail_call(Thread *thread, Frame *frame, uintptr_t site)
{
    if (frame_is_timed(frame))
        frames_stop_function_clock(thread, frame);
    frame->tail.position = frame->position;
    frame->tail.return_address = return_address(frame->position);
    frame->tail.jump = (const uint8_t *)site;
    frame->position = POSITION_TAIL;
}

void profwrap_leave(uintptr_t key, uintptr_t position, uintptr_t site, ProfwrapModule *file)
{
    Thread *thread = process_lacks_thread_storage() ? NULL : frames_claim(position);
    if (!thread)
        return;
    Frame *frame = find_own_frame(thread, key, position);
    if (!frame) {
        frames_pop_dead(thread, key ? position - 8 : position);
        if (light_is_on && file->record)
            light_notice_exit(file->record, key, site);
    } else if (!key && tail_call_follows(site)) {
        frames_pop_to(thread, frame);
        leave_by_tail_call(thread, frame, site);
    } else {
        frames_pop_to(thread, frame - 1);
    }
    frames_release(thread);
}

void profwrap_resume(void *here)
{
    uintptr_t position = call_position(here);
    Thread *thread = frames_claim(position);
    if (thread) {
        frames_pop_dead(thread, position);
        frames_release(thread);
    }
}
