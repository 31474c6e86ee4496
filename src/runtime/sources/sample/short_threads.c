// A thread that lives for less than a sampling period mostly gets no sample, and its owners would
// keep the time of all that they called. Over thousands of such threads, that is a bias. So an
// owner without a sample borrows the latest one that its function got in another short thread.
#include "runtime/base/source.h"
#include "runtime/record/stacks.h"

enum { LONGEST_SHORT_THREAD_NS = 10 * NS_PER_MS };

// For the time outside any function with hooks, which is all of it in a plain program.
static const Stack *root_model;

static const Stack **model_of(const Thread *thread, const Node *owner)
{
    Function *function = owner->callee.function;
    return function ? &function->model : owner == &thread->tree.root ? &root_model : NULL;
}

static bool was_sampled(const Stack *stack)
{
    const Value *value = stack->values;
    while (value && value->metric != &metric_user && value->metric != &metric_system)
        value = value->next;
    return value != NULL;
}

// An owner's `attached` counts its sampled stacks, of which one is picked at random.
static void lend_samples(Thread *thread)
{
    TABLE_FOR_EACH (const Stack, stack, &thread->stacks, UINT32_MAX) {
        Node *owner = stacks_owner(thread, stack);
        const Stack **model = was_sampled(stack) ? model_of(thread, owner) : NULL;
        if (!model)
            continue;
        owner->attached = (char *)owner->attached + 1;
        if (hash_number(clock_ticks(), 32) % (uintptr_t)owner->attached == 0)
            __atomic_store_n(model, stack, __ATOMIC_RELEASE);
    }
}

static void borrow_samples(Thread *thread)
{
    TABLE_FOR_EACH (Node, owner, &thread->tree.nodes, UINT32_MAX) {
        const Stack **place =
            owner->owned_ticks && !owner->attached ? model_of(thread, owner) : NULL;
        const Stack *model = place ? __atomic_load_n(place, __ATOMIC_ACQUIRE) : NULL;
        Stack *stack = model ? stacks_copy_beneath(thread, owner, model) : NULL;
        // It is the owner's only stack, so any weight gives it all the time.
        if (stack)
            values_add(&thread->arena, &stack->values, &metric_user, 1);
    }
}

// A tree that many threads have shared has samples enough.
static void end_thread(Thread *thread)
{
    if (thread->number && thread->threads == 1 && thread->usage.cpu_ns < LONGEST_SHORT_THREAD_NS) {
        lend_samples(thread);
        borrow_samples(thread);
    }
}

SOURCE(short_threads, .thread_end = end_thread);
