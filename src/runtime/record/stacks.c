#include "runtime/record/stacks.h"

#include "runtime/base/sanitizer.h"
#include "runtime/base/source.h"
#include "runtime/code/callee.h"
#include "runtime/record/merge.h"

// For all threads together. Past the first limit, new stacks lose their addresses; past twice that,
// their frames without hooks.
enum { MOST_EXACT_STACKS = 200000, LONGEST_NAME = 1024 };

static uint32_t stack_count;

static uint32_t hash_of(const Stack *parent, const Step *step)
{
    return table_hash((uintptr_t)parent, (uintptr_t)step->node + step->function, step->address);
}

static Stack *find(const Thread *thread, const Stack *parent, const Step *step)
{
    Stack *stack = (Stack *)table_bucket(&thread->stacks, hash_of(parent, step));
    while (stack && (stack->parent != parent || stack->node != step->node ||
                     stack->address != step->address || stack->function != step->function ||
                     stack->origin != step->origin || stack->flags != step->flags))
        stack = (Stack *)stack->entry.next_in_bucket;
    return stack;
}

// The parent has the address of the call, so a name is looked up only once for each call site.
static void name_library(Thread *thread, Stack *stack, const Step *step)
{
    const void *library = NULL;
    sanitizer_look_away();
    const char *name = step->caller ? callee_name(step->caller, step->entered, &library) : NULL;
    if (name)
        stack->name = arena_copy_text(&thread->arena, name, LONGEST_NAME);
    bool is_known = name && library && library != modules_own_library();
    if (is_known || step->origin)
        stack->module = modules_of_library(is_known ? library : step->origin);
    sanitizer_look_again();
}

static Stack *add(Thread *thread, Stack *parent, const Step *step)
{
    Stack *stack = arena_allocate(&thread->arena, sizeof *stack);
    if (!stack)
        return NULL;
    stack->parent = parent;
    stack->depth = parent ? parent->depth + 1 : 0;
    stack->node = step->node;
    stack->origin = step->origin;
    stack->function = step->function;
    stack->address = step->address;
    stack->flags = step->flags;
    if (step->copied) {
        stack->module = step->copied->module;
        stack->name = step->copied->name;
    } else if (!step->is_library) {
        stack->module = step->origin;
    } else if (step->origin || step->caller) {
        name_library(thread, stack, step);
    }
    __atomic_fetch_add(&stack_count, 1, __ATOMIC_RELAXED);
    return table_add(&thread->stacks, &thread->arena, &stack->entry, hash_of(parent, step)) ? stack
                                                                                            : NULL;
}

static Stack *child(Thread *thread, Stack *parent, Step *step)
{
    Stack *stack = find(thread, parent, step);
    if (!stack && stack_count >= MOST_EXACT_STACKS) {
        step->address = 0;
        stack = find(thread, parent, step);
        if (!stack && !step->node && stack_count >= 2 * MOST_EXACT_STACKS)
            return parent;
    }
    return stack ? stack : add(thread, parent, step);
}

static Stack *empty_stack(Thread *thread)
{
    return thread->stacks.first ? (Stack *)thread->stacks.first : add(thread, NULL, &(Step){0});
}

static Stack *take(Thread *thread, const ucontext_t *context, uintptr_t position, uint32_t flags)
{
    StackWork **work = &thread->memory->stack_work;
    if (!*work && !(*work = pages_map(sizeof **work)))
        return NULL;
    Stack *stack = thread->adopted ? thread->adopted : empty_stack(thread);
    size_t count = merge_stack(*work, thread, context, position, flags);
    for (size_t i = 0; stack && i < count; i++)
        stack = child(thread, stack, &(*work)->steps[i]);
    return stack;
}

Stack *stacks_take_interrupted(Thread *thread, const ucontext_t *context)
{
    return take(thread, context, 0, 0);
}

Stack *stacks_take_here(Thread *thread, uintptr_t position, uint32_t flags)
{
    return take(thread, NULL, position, flags);
}

Stack *stacks_copy(Thread *thread, const Stack *model)
{
    Stack *parent = model->parent ? stacks_copy(thread, model->parent) : empty_stack(thread);
    if (!parent || !model->parent)
        return parent;
    Node *node = model->node ? tree_copy_node(&thread->tree, &thread->arena, model->node) : NULL;
    Step step = {
        node,           model->origin, model->function, model->address, model->flags & ~STACK_TIMED,
        .copied = model};
    return child(thread, parent, &step);
}

Stack *stacks_copy_beneath(Thread *thread, Node *owner, const Stack *model)
{
    bool is_owner = model->flags & STACK_TIMED;
    Stack *parent = is_owner || !model->parent ? empty_stack(thread)
                                               : stacks_copy_beneath(thread, owner, model->parent);
    if (!parent || !model->parent || (model->node && !is_owner))
        return parent;
    Step step = {is_owner ? owner : NULL, model->origin, model->function,
                 model->address,          model->flags,  .copied = model};
    return child(thread, parent, &step);
}

Node *stacks_owner(Thread *thread, const Stack *stack)
{
    while (stack && !(stack->flags & STACK_TIMED))
        stack = stack->parent;
    return stack ? stack->node : &thread->tree.root;
}

Stack *stacks_common_part(Stack *a, Stack *b)
{
    while (a->depth > b->depth)
        a = a->parent;
    while (b->depth > a->depth)
        b = b->parent;
    for (; a != b; a = a->parent, b = b->parent) {
        if (a->parent == b->parent && a->node == b->node && a->function == b->function &&
            a->flags == b->flags && a->origin == b->origin)
            break;
    }
    return a;
}

void stacks_charge(Thread *thread, Stack *stack, Metric *metric, uint64_t ns)
{
    if (!ns)
        return;
    values_add(&thread->arena, &stack->values, metric, ns);
    SOURCES_CALL(stack_charged, thread, stack, metric, ns);
}
