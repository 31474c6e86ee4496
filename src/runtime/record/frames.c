#include "runtime/record/frames.h"

#include "runtime/base/vectors.h"
#include "runtime/output/alarm.h"

// What timing adds to the length that it measures.
#define CLOCK_READ_TICKS (8 * NOMINAL_TICKS_PER_US / 1000)

static void end_batch(Node *node, uint64_t now)
{
    // Recursive calls overlap, so their lengths add up to more than the time that has passed.
    uint64_t passed = elapsed(node->batch_start, now);
    uint64_t ticks = node->batch_ticks < passed ? node->batch_ticks : passed;
    if (ticks < CALLS_PER_BATCH * LONG_CALL_TICKS) {
        node->usual_ticks = elapsed(CLOCK_READ_TICKS, ticks / CALLS_PER_BATCH);
        node->target->flags |= NODE_SAMPLED;
        node->slot->key &= ~KEY_TIMED;
    }
    node->timed_calls += CALLS_PER_BATCH;
    node->batch_start = now;
    node->batch_ticks = 0;
    node->batch_calls = 0;
}

void frames_stop_function_clock(Thread *thread, Frame *frame)
{
    Node *node = frame_edge(thread, frame);
    node->batch_ticks += frames_stop_clock(thread, frame);
    if (++node->batch_calls == CALLS_PER_BATCH)
        end_batch(node, thread->last_tick);
}

void frames_time_again(Node *node)
{
    node->slot->key |= KEY_TIMED;
}

static void clear_alarm(void *unused)
{
    (void)unused;
    alarm_clear();
}

void frames_pop(Thread *thread)
{
    Frame *frame = HOOK_STATE.top;
    // A wait that was left by a jump out of a signal handler.
    if (alarm_call == (const ProfwrapCall *)frame)
        call_keeping_vectors(clear_alarm, NULL);
    if (frame == thread->barrier)
        thread->barrier = NULL;
    else if (frame_is_timed(frame) && frame_node(thread, frame)->callee.kind == NODE_FUNCTION)
        frames_stop_function_clock(thread, frame);
    else if (frame_is_timed(frame))
        frames_stop_clock(thread, frame);
    HOOK_STATE.top = frame - 1;
}

void frames_defer_call(Thread *thread, const Callee *callee)
{
    DeferredCall *deferred = thread->memory->deferred;
    unsigned count = thread->deferred_count;
    for (unsigned i = 0; i < count; i++) {
        if (deferred[i].calls && deferred[i].callee.key == callee->key) {
            deferred[i].calls++;
            return;
        }
    }
    if (count < MOST_DEFERRED) {
        thread->deferred_count = count + 1;
        deferred[count].callee = *callee;
        deferred[count].calls = 1;
    }
}

void frames_count_deferred(Thread *thread)
{
    // More may be added meanwhile, so the count is reset only if it has not changed.
    unsigned done = 0, count = thread->deferred_count;
    do {
        for (; done < count; done++) {
            DeferredCall *call = &thread->memory->deferred[done];
            uint64_t calls = __atomic_exchange_n(&call->calls, 0, __ATOMIC_RELAXED);
            Node *node =
                tree_child(&thread->tree, frame_node(thread, HOOK_STATE.top), &call->callee);
            if (node)
                node->slot->calls += calls;
        }
    } while (!__atomic_compare_exchange_n(&thread->deferred_count, &count, 0, false,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}
