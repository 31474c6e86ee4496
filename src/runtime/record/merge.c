#include "runtime/record/merge.h"

#include "runtime/code/rooms.h"
#include "runtime/record/frames.h"

#include <sys/auxv.h>

typedef struct {
    const Thread *thread;
    Step *steps;
    size_t count;
    size_t fixed; // so many steps, up to the owner's, are not folded away
    const Frame *owner_frame;
    const void *first_library; // in a whole stack: the C library, which started the thread
    bool is_whole, has_gap;
} Merge;

static Step *last_step(const Merge *merge)
{
    return merge->count ? &merge->steps[merge->count - 1] : NULL;
}

static bool is_in_wrapped_call(const Merge *merge)
{
    const Node *node = merge->count ? merge->steps[merge->count - 1].node : NULL;
    return node && node_is_library_call(node);
}

static Step *push(Merge *merge, Step step)
{
    // What started the thread is of no interest, once it has led to the user's code.
    if (merge->count == 1 && merge->is_whole && merge->steps->is_library && !merge->steps->node)
        merge->count = 0;
    if (merge->count == MOST_STEPS) {
        merge->count--;
        merge->has_gap = true;
    }
    if (!step.node && merge->count)
        step.path_depth = last_step(merge)->path_depth;
    step.flags |= merge->has_gap ? STACK_GAP : 0;
    merge->has_gap = false;
    merge->steps[merge->count++] = step;
    return last_step(merge);
}

// A recursive call goes back to the step of the outer call, as it does in the tree.
static Step *add_frame(Merge *merge, const Frame *frame)
{
    Node *path = frame->node->target, *node = path->entered_by;
    size_t count = merge->count;
    while (count > merge->fixed && merge->steps[count - 1].path_depth >= path->depth)
        count--;
    if (count && merge->steps[count - 1].path_depth >= path->depth)
        node = frame->node;
    merge->count = count;
    const Function *function = node->callee.function;
    Step *step = push(merge, (Step){.node = node,
                                    .origin = function ? function->module : NULL,
                                    .function = function ? function->start : 0,
                                    .path_depth = path->depth,
                                    .is_library = node_is_library_call(node)});
    if (frame == merge->owner_frame) {
        step->node = merge->thread->owner;
        step->flags |= STACK_TIMED;
        merge->fixed = merge->count;
    }
    return step;
}

static bool has_room(const WalkFrame *walked, const Module *module)
{
    return walked->function && module->entry_hook &&
           room_is_at(skip_endbr64((const uint8_t *)walked->function));
}

static void add_function(Merge *merge, const WalkFrame *walked, const Module *module)
{
    // A static link has the library's own functions in the program.
    if (is_in_wrapped_call(merge) && !has_room(walked, module))
        return;
#ifdef RUNTIME_STATIC
    if (!merge->count && !has_room(walked, module))
        return;
#endif
    for (size_t i = merge->count; i-- > 0 && walked->function;) {
        Step *step = &merge->steps[i];
        if (step->function == walked->function && !step->is_library) {
            step->address = walked->pc;
            merge->count = i + 1;
            return;
        }
        if (step->node)
            break;
    }
    push(merge, (Step){.origin = module, .function = walked->function, .address = walked->pc});
}

// All frames from the user's call to the next function of the user's make one step.
static void add_library(Merge *merge, const WalkFrame *walked, const WalkFrame *caller)
{
    Step *last = last_step(merge);
    bool is_ours = walked->file && walked->file == modules_own_library();
    if (!last || !last->is_library) {
        if (!last && merge->is_whole)
            merge->first_library = walked->file;
        push(merge, (Step){.origin = is_ours ? NULL : walked->file,
                           .function = walked->file && caller ? walked->function : 0,
                           .is_library = true,
                           .caller = caller,
                           .entered = walked});
    } else if (!is_ours && walked->file &&
               (!last->origin || (merge->count == 1 && last->origin == merge->first_library))) {
        last->origin = walked->file;
    }
}

static bool is_in_hooks(const WalkFrame *walked, const Module *module)
{
    return (module && walked->pc >= module->hooks_begin && walked->pc < module->hooks_end) ||
           modules_is_wrapper(walked->pc);
}

static bool lies_within(const Thread *thread, const Frame *frame, const WalkFrame *walked)
{
    return stack_depth(thread, frame->position + 8) > stack_depth(thread, walked->cfa);
}

// A frame that has ended unseen is told by the return address that has taken its place.
static bool is_stale(const Merge *merge, const Frame *frame, const WalkFrame *walked)
{
    return frame->return_address && frame != merge->owner_frame &&
           (frame->position + 16 == walked->cfa ? !frame_may_go_on(frame)
                                                : frame->state == FRAME_TAIL);
}

// A counted function that leaves by a tail call has no frame of either kind. The instruction that
// called it still tells of it.
static void add_tail_caller(Merge *merge, const WalkFrame *walked, const WalkFrame *caller,
                            const Frame *frame)
{
    const Module *module = caller && !walked->follows_gap ? modules_find(caller->pc) : NULL;
    uintptr_t called = module ? room_function_called(module, caller->pc + 1) : 0;
    const Function *function = frame ? frame->node->callee.function : NULL;
    if (called && called != walked->function && walked->cfa && !walked->is_signal_frame &&
        (!frame || frame->node->site == caller->pc + 1) && (!function || function->start != called))
        add_function(merge, &(WalkFrame){.pc = called, .function = called}, module);
}

// Adds one function of the real stack, with the frames from `first` to before `end` that it holds.
static void add_walked(Merge *merge, const WalkFrame *walked, const WalkFrame *caller,
                       const Frame *first, const Frame *end)
{
    const Module *module = modules_find(walked->pc);
    bool is_shown = walked->is_signal_frame || is_in_hooks(walked, module);
    Step *own = NULL;
    add_tail_caller(merge, walked, caller, first < end ? first : NULL);
    for (const Frame *frame = first; frame < end; frame++) {
        if (is_stale(merge, frame, walked))
            continue;
        Step *step = add_frame(merge, frame);
        if (frame->state == FRAME_TAIL) {
            step->address = (uintptr_t)frame->tail_jump;
        } else if (step->is_library) {
            is_shown = true;
        } else if (step->origin && step->origin == module) {
            own = step;
        }
    }
    if (own)
        own->address = walked->pc;
    else if (!is_shown && module)
        add_function(merge, walked, module);
    else if (!is_shown)
        add_library(merge, walked, caller && modules_find(caller->pc) ? caller : NULL);
    merge->has_gap |= walked->follows_gap;
}

// Leaves out the profiler's own functions, and returns the first of the others.
static size_t skip_profiler(const Thread *thread, const WalkFrame *walked, size_t count,
                            uintptr_t position, uint32_t *flags)
{
    enum { DEEPEST_IN_RECORDER = 4 };
    size_t first = 0;
    if (position) {
        while (first < count && walked[first].cfa &&
               stack_depth(thread, walked[first].cfa) >= stack_depth(thread, position + 8))
            first++;
        return first;
    }
    while (first < count && walked[first].file && walked[first].file == modules_own_library())
        first++;
    for (size_t i = first; i < count && i < DEEPEST_IN_RECORDER && !walked[i].is_signal_frame;
         i++) {
        if (is_in_hooks(&walked[i], modules_find(walked[i].pc)))
            first = i + 1;
    }
    *flags |= first ? STACK_PROFILER : 0;
    return first;
}

static const Frame *find_owner_frame(const Thread *thread)
{
    const Frame *frame = thread->top;
    for (unsigned i = 0; i < MOST_WALKED && frame > thread->frames; i++, frame--) {
        if (frame->state == FRAME_TIMED)
            return frame;
    }
    return NULL;
}

// Starts with what lies beyond the walk, and returns the first frame within it. A node implies its
// ancestors, so the innermost of those frames stands for all; only the owner must be named.
static const Frame *add_outer_frames(Merge *merge, const WalkFrame *outermost)
{
    const Thread *thread = merge->thread;
    const Frame *outer = thread->top;
    while (outermost && outer->state != FRAME_BARRIER && lies_within(thread, outer, outermost))
        outer--;
    if (thread->owner != &thread->tree.root &&
        (!merge->owner_frame || merge->owner_frame < outer)) {
        Frame stand_in = {.node = thread->owner};
        merge->owner_frame = &stand_in;
        add_frame(merge, &stand_in);
        merge->owner_frame = NULL;
    }
    bool is_adopted = thread->adopted && outer == thread->frames + 1;
    if (outer > thread->frames && !is_adopted &&
        (!merge->count || merge->steps[merge->count - 1].node->target != outer->node->target))
        add_frame(merge, outer);
    merge->has_gap = !merge->is_whole;
    return outer + 1;
}

// The adopted stack takes the place of the function that adopted it, and of its callers.
static bool drop_beyond_adoption(const Thread *thread, const WalkFrame *walked, size_t first,
                                 size_t *count)
{
    for (size_t i = first; i < *count; i++) {
        if (walked[i].cfa && lies_within(thread, &thread->frames[1], &walked[i])) {
            *count = i;
            return true;
        }
    }
    return false;
}

size_t merge_stack(StackWork *work, const Thread *thread, const ucontext_t *context,
                   uintptr_t position, uint32_t flags)
{
    Merge merge = {.thread = thread, .steps = work->steps, .owner_frame = find_owner_frame(thread)};
    const WalkFrame *walked = work->walked;
    size_t count = walk_stack(&work->cache, context, work->walked, MOST_WALKED, &merge.is_whole);
    size_t first = skip_profiler(thread, walked, count, position, &flags);
    bool reaches_adopter = thread->adopted && drop_beyond_adoption(thread, walked, first, &count);
    merge.is_whole &= !reaches_adopter;
    size_t placed = count;
    while (placed > first && !walked[placed - 1].cfa)
        placed--;
    const Frame *frame = add_outer_frames(&merge, placed > first ? &walked[placed - 1] : NULL);
    merge.has_gap &= !reaches_adopter;
    if (count > first + 1 && walked[count - 1].function == getauxval(AT_ENTRY))
        count--;
    for (size_t i = count; i-- > first;) {
        const Frame *end = frame;
        while (i < placed && end <= thread->top &&
               (!i || !lies_within(thread, end, &walked[i - 1])))
            end++;
        add_walked(&merge, &walked[i], i + 1 < count ? &walked[i + 1] : NULL, frame, end);
        frame = end;
    }
    // The profiler's own functions were left out, but one of them may be a wrapper.
    for (; frame <= thread->top; frame++) {
        if (frame->state != FRAME_TAIL)
            add_frame(&merge, frame);
    }
    if (flags && !is_in_wrapped_call(&merge))
        push(&merge, (Step){.flags = flags});
    return merge.count;
}
