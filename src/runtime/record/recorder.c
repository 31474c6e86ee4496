#include "runtime/record/recorder.h"

#include "runtime/base/vectors.h"
#include "runtime/code/rooms.h"
#include "runtime/code/walk.h"
#include "runtime/record/counters.h"
#include "runtime/record/stacks.h"
#include "runtime/record/tail_calls.h"
#include "runtime/record/thread_life.h"

// How far below a tail call into a library its callbacks are still recognised.
enum { DEEPEST_CALLBACK = 64 << 10 };

static void start_thread(void *unused)
{
    (void)unused;
    hook_state.life = THREAD_STARTING;
    process_start();
    thread_start();
}

void recorder_start_thread(void)
{
    if (hook_state.life == THREAD_UNSEEN && process_can_start())
        call_keeping_vectors(start_thread, NULL);
}

// As when the top frame's function jumped to qsort, which now calls a comparison.
static bool is_callback_of_tail_call(const Frame *top, uintptr_t position)
{
    return top->position - position < DEEPEST_CALLBACK &&
           !modules_find(return_address_at(position)) && frame_may_go_on(top);
}

// Another thread may have unloaded the file that holds the jump, once the call had returned.
static bool is_tail_callee(const Frame *top, const Function *callee)
{
    const Function *jumper = top->node->callee.function;
    return jumper->module->is_loaded &&
           tail_call_reaches(top->tail_jump, callee->key, jumper == callee);
}

Caller recorder_search_caller(Thread *thread, uintptr_t position, const Function *callee)
{
    const Frame *top = thread->top;
    Node *path = thread->path;
    if (top->state == FRAME_TAIL && top->position == position && frame_may_go_on(top) &&
        (!callee || is_tail_callee(top, callee))) {
        // The callee takes over the frame, so a chain of tail calls needs no more memory.
        Caller caller = {path, (uintptr_t)top->tail_jump + 1};
        frames_pop(thread);
        return caller;
    }
    bool has_hooks = !callee || callee->state != FUNCTION_COUNTED;
    if (top->state != FRAME_TAIL || top->position == position || !has_hooks ||
        !is_callback_of_tail_call(top, position))
        frames_pop_dead(thread, position);
    return (Caller){thread->path, return_address_at(position)};
}

static void witness(void *argument)
{
    Thread *thread = argument;
    const Frame *top = thread->top;
    const Function *parent = top->node->parent->callee.function;
    const Function *function = top->node->callee.function;
    const Module *module = top->node->site_module;
    uintptr_t site = top->node->site, called = module ? room_function_called(module, site) : 0;
    if (!parent || walk_function_at(site - 1) != parent->start ||
        (called && (!function || called != function->start)))
        stacks_take_here(thread, top->position, 0);
}

void recorder_witness(Thread *thread)
{
    if (thread->top->node->site > SITE_FOLDED)
        call_keeping_vectors(witness, thread);
}

static void load_module(void *file)
{
    modules_load(file);
}

static inline Function *find_function(Thread *thread, uintptr_t key, uintptr_t site,
                                      ProfwrapModule *file)
{
    Function *function = functions_find(key, file->record);
    if (function)
        return function;
    if (!file->record)
        call_keeping_vectors(load_module, file);
    return file->record ? functions_add(&thread->arena, key, site, file->record) : NULL;
}

static inline void enter(Thread *thread, Function *function, uintptr_t position, bool is_portable)
{
    if (function->state == FUNCTION_PROVED_SHORT && is_portable)
        function->state = FUNCTION_UNTIMED;
    else if (function->state == FUNCTION_PROVED_SHORT)
        counters_try_switch(function);
    Caller caller;
    if (is_portable) {
        // A function that was inlined has the same position as its caller, and no call site.
        frames_pop_dead(thread, position - 8);
        caller = (Caller){thread->path, SITE_UNKNOWN};
    } else {
        caller = recorder_find_caller(thread, position, function);
    }
    FunctionState state = function->state;
    if (state == FUNCTION_COUNTED) {
        counters_count_call(thread, caller.path, function);
        return;
    }
    Node *node = tree_find(&thread->tree, caller.path, (uintptr_t)function, caller.site);
    if (!node) {
        Callee callee = callee_of_function(function);
        node = tree_child(&thread->tree, &thread->arena, caller.path, &callee, caller.site);
        if (!node)
            return;
    }
    bool is_first = node->calls++ == 0;
    if (frames_push(thread, node, position, is_portable ? 0 : return_address_at(position),
                    state == FUNCTION_TIMED) &&
        is_first)
        recorder_witness(thread);
}

void profwrap_hook_enter(uintptr_t address, uintptr_t position, uintptr_t site,
                         ProfwrapModule *file)
{
    if (process_lacks_thread_storage())
        return;
    if (!hook_state.thread)
        recorder_start_thread();
    uintptr_t key = address ? address : site;
    Thread *thread = frames_claim(position);
    if (!thread) {
        if (hook_state.thread && file->record)
            frames_defer_call(hook_state.thread, key, site, file->record);
        return;
    }
    Function *function = find_function(thread, key, site, file);
    if (function && function->state != FUNCTION_DOUBLED)
        enter(thread, function, position + function->pushed, address != 0);
    frames_release(thread);
}

static inline bool is_frame_of(const Frame *frame, uintptr_t address, uintptr_t position)
{
    const Function *function = frame->node->callee.function;
    if (frame->state == FRAME_BARRIER || frame->state == FRAME_TAIL || !function)
        return false;
    return address ? function->key == address : frame->position == position;
}

// The frame of the function that is leaving. NULL if it has none: it is counted, or began on
// another thread's stack of frames or past the limit.
static inline Frame *find_own_frame(const Thread *thread, uintptr_t address, uintptr_t position)
{
    for (Frame *frame = thread->top; frame > thread->frames; frame--) {
        if (is_frame_of(frame, address, position))
            return frame;
        if (frame->state != FRAME_BARRIER && frame->node->callee.kind != NODE_REGION &&
            !frame_is_dead(thread, frame, position))
            break;
    }
    return NULL;
}

void profwrap_hook_leave(uintptr_t address, uintptr_t position, uintptr_t site,
                         ProfwrapModule *file)
{
    Thread *thread = process_lacks_thread_storage() ? NULL : frames_claim(position);
    if (!thread)
        return;
    Frame *frame = find_own_frame(thread, address, position);
    if (!frame) {
        frames_pop_dead(thread, address ? position - 8 : position);
        if (!address && file->record)
            counters_notice_exit(file->record, site);
    } else if (!address && tail_call_follows(site)) {
        // The frame stays, so that the function jumped to appears beneath this one.
        frames_pop_to(thread, frame);
        frames_stop_clock(thread);
        frame->tail_jump = (const uint8_t *)site;
        frame->state = FRAME_TAIL;
        frames_settle(thread);
    } else {
        frames_pop_to(thread, frame);
        frames_pop(thread);
        while (frame_has_lost_hooks(thread->top))
            frames_abandon(thread);
    }
    frames_release(thread);
}

void profwrap_hook_resume(void *here)
{
    uintptr_t position = call_position(here);
    Thread *thread = frames_claim(position);
    if (thread) {
        while (thread->top->state != FRAME_BARRIER && signal_stack_holds(thread->top->position) &&
               !signal_stack_holds(position))
            frames_abandon(thread);
        frames_pop_dead(thread, position);
        frames_release(thread);
    }
}
