#include "runtime/sources/sample/placement.h"

#include "runtime/code/modules.h"
#include "runtime/record/frames.h"
#include "runtime/record/tail_calls.h"
#include "runtime/sources/sample/light.h"

#include <string.h>

enum { MOST_HIDDEN_CALLS = 48, MOST_FRAMES_PLACED = 200 };

// So few calls between two samples that both find a function running mean that its calls are long.
enum { FEW_CALLS = 8 };

typedef struct {
    Thread *thread;
    Walk *walk;
    const Node *owner;
    uint64_t ns;
    uintptr_t last_address;
    // Active functions that have no frame, innermost first: one that is before its entry hook or
    // past its exit hook, and those that light mode has switched off.
    unsigned hidden_count;
    struct {
        uintptr_t function, address;
    } hidden[MOST_HIDDEN_CALLS];
} Placement;

static void add(Placement *place, ProfileSampleKind kind, const Node *node, uintptr_t address)
{
    const Module *module = modules_find(address);
    if (kind == SAMPLE_CALL && !module)
        return;
    Sample sample = {node, place->owner, module, module ? address : 0, kind, .ns = place->ns};
    samples_add(&place->thread->samples, &place->thread->tree.arena, &sample);
}

static void note_if_hidden(Placement *place, uintptr_t function, uintptr_t address)
{
    unsigned count = place->hidden_count;
    if (modules_find(function) && count < MOST_HIDDEN_CALLS &&
        !(count && place->hidden[count - 1].function == function)) {
        place->hidden[count].function = function;
        place->hidden[count].address = address;
        place->hidden_count++;
    }
}

// Steps to the caller. `has_frame`: the function that it called has a frame of ours.
static void walk_up_noting_hidden(Placement *place, bool has_frame)
{
    Walk *walk = place->walk;
    note_if_hidden(place, walk->function, walk->pc);
    walk_up(walk);
    // If another function was called than the one found, it has left by a tail call.
    if (light_is_on && walk->is_valid && !has_frame && modules_find(walk->pc)) {
        uintptr_t called = tail_call_first_callee(walk->pc + 1);
        note_if_hidden(place, called, called);
    }
}

// Walks up to the function that has this frame, and returns where in it the work goes on, or 0.
static uintptr_t walk_to(Placement *place, const Frame *frame, bool is_innermost)
{
    Walk *walk = place->walk;
    uintptr_t cfa = frame_position(frame) + 16;
    if (frame->position == POSITION_BARRIER)
        cfa = UINTPTR_MAX;
    else if (frame->position == POSITION_TAIL)
        cfa++; // past the function that it jumped to
    while (walk->is_valid && walk->cfa < cfa) {
        if (is_innermost)
            walk_up_noting_hidden(place, walk->cfa == frame_position(frame) + 16);
        else
            walk_up(walk);
    }
    if (frame->position == POSITION_TAIL)
        return (uintptr_t)frame->tail.jump;
    return walk->is_valid || (is_innermost && !walk->steps) ? walk->pc : 0;
}

static Node *enter(Placement *place, Node *node, const Callee *callee)
{
    Node *child = tree_child(&place->thread->tree, node, callee);
    return child ? child->target : node;
}

// NULL if the function is not instrumented, or has never been called from here.
static Node *enter_hidden(Placement *place, Node *node, uintptr_t function)
{
    const Callee *switched_off = light_is_on ? light_function_at(function) : NULL;
    if (switched_off)
        return enter(place, node, switched_off);
    for (size_t i = 0; i < sizeof key_offsets; i++) {
        const Node *child = tree_find(&place->thread->tree, node, function + key_offsets[i]);
        if (child)
            return child->target;
    }
    return NULL;
}

// Returns the node of the innermost function, and in *address where that is running.
static Node *place_hidden_calls(Placement *place, const Frame *frame, uintptr_t *address)
{
    Node *node = frame_node(place->thread, frame);
    place->last_address = *address = walk_to(place, frame, true);
    for (unsigned i = place->hidden_count; i--;) {
        Node *child = enter_hidden(place, node, place->hidden[i].function);
        if (!child)
            continue;
        add(place, SAMPLE_CALL, node, *address);
        node = child;
        *address = place->hidden[i].address;
    }
    return node;
}

static bool is_above(const Node *caller, const Node *node)
{
    while ((node = node->parent) && node != caller)
        continue;
    return node;
}

// As in the tree, a function that recurses gets the sample once, in its innermost call.
static void place_callers(Placement *place, const Frame *innermost)
{
    const Frame *frame = innermost;
    const Node *placed = frame_node(place->thread, frame);
    while (frame->position != POSITION_BARRIER && place->walk->is_valid &&
           innermost - frame < MOST_FRAMES_PLACED) {
        frame--;
        uintptr_t address = frame->position == POSITION_BARRIER ? 0 : walk_to(place, frame, false);
        const Node *node = frame_node(place->thread, frame);
        if (!is_above(node, placed))
            continue;
        // A region and the function around it share one place.
        if (address != place->last_address)
            add(place, SAMPLE_CALL, node, address);
        placed = node;
        place->last_address = address;
    }
}

static bool has_ended(const Thread *thread, const Frame *frame, uintptr_t sp)
{
    if (frame->position == POSITION_BARRIER)
        return false;
    // A function's stack pointer is at most 8 above its position, and 12 above a region's.
    if (frame_is_dead(thread, frame, sp - 16))
        return true;
    if (frame->position == POSITION_TAIL && frame->tail.position + 8 - sp < (1 << 20) &&
        !frame_tail_may_go_on(frame))
        return true;
    // Its exit hook may be gone too; the walk finds it again if it is still active.
    return light_is_on && light_has_switched_off(frame_node(thread, frame));
}

static void time_long_calls_again(Thread *thread)
{
    uint32_t taken = thread->samples.taken;
    Frame *frame = HOOK_STATE.top;
    for (int left = MOST_FRAMES_PLACED; left && frame > thread->frames; left--, frame--) {
        Node *node = frame_edge(thread, frame);
        uint64_t calls = node->slot->calls;
        if (!node_is_short(node) || node->last_sample == taken)
            continue;
        if (node->last_sample == taken - 1 && calls - node->calls_at_last_sample <= FEW_CALLS)
            frames_time_again(node);
        node->last_sample = taken;
        node->calls_at_last_sample = calls;
    }
}

// Its threads spin while they wait for each other, which is no function's work.
static bool is_in_openmp_library(uintptr_t pc)
{
    const char *path = walk_file_at(pc);
    return strstr(path, "/libgomp.so") || strstr(path, "/libomp.so") ||
           strstr(path, "/libiomp5.so");
}

void place_sample(Thread *thread, Walk *walk, uint64_t ns)
{
    // An owner whose call has ended unseen was charged this time, and so has to pass it on.
    Placement place = {thread, walk, thread->owner, ns, .hidden_count = 0};
    while (has_ended(thread, HOOK_STATE.top, walk->sp))
        frames_pop(thread);
    const Frame *top = HOOK_STATE.top;
    if (node_is_library_call(frame_node(thread, top)))
        return;
    thread->samples.serial++;
    uintptr_t address;
    bool is_openmp = is_in_openmp_library(walk->pc);
    Node *node = place_hidden_calls(&place, top, &address);
    if (is_openmp) {
        static const Callee openmp = {(uintptr_t)&openmp, .name = "(OpenMP library)",
                                      .kind = NODE_WAIT};
        add(&place, SAMPLE_CALL, node, address);
        node = enter(&place, node, &openmp);
        node->flags |= NODE_SAMPLED;
        address = 0;
    }
    add(&place, SAMPLE_SELF, node, address);
    place_callers(&place, top);
    time_long_calls_again(thread);
}

void place_library_time(Thread *thread, uint64_t ns)
{
    Walk walk;
    walk_from_here(&walk);
    Placement place = {thread, &walk, NULL, ns, .hidden_count = 0};
    const Frame *top = HOOK_STATE.top;
    thread->samples.serial++;
    uintptr_t address;
    Node *caller = place_hidden_calls(&place, top - 1, &address);
    add(&place, SAMPLE_CALL, caller, address);
    place_callers(&place, top - 1);
    if (light_is_on) {
        // The call was entered beneath the nearest function with hooks; its time moves on.
        Node *called = frame_node(thread, top);
        place.owner = called;
        add(&place, SAMPLE_SELF,
            caller != frame_node(thread, top - 1) ? enter(&place, caller, &called->callee) : called,
            0);
    }
}
