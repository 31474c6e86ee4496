#include "runtime/record/counters.h"

#include "runtime/base/messages.h"
#include "runtime/base/source.h"
#include "runtime/base/vectors.h"
#include "runtime/code/rooms.h"
#include "runtime/code/walk.h"
#include "runtime/record/frames.h"

enum { MOST_COUNTED = 4096, KNOWN_EXIT_BITS = 8 };

bool counters_are_allowed = true;

static Function *counted[MOST_COUNTED];
static uint32_t counted_size;

// Exits that cannot be removed, such as those in a function's cold part, which has an unwind entry
// of its own. This spares them the search.
static uintptr_t lasting_exits[1 << KNOWN_EXIT_BITS];

// Held to change code. Nobody waits for it: the function will be called again.
static bool is_locked;

static bool try_lock(void)
{
    return !is_locked && !__atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE);
}

static void unlock(void)
{
    __atomic_store_n(&is_locked, false, __ATOMIC_RELEASE);
}

SOURCE(counters, .fork = unlock);

uint32_t counters_size(void)
{
    return __atomic_load_n(&counted_size, __ATOMIC_ACQUIRE);
}

Function *counters_function(uint32_t index)
{
    return counted[index];
}

static uint8_t *room_of(const Function *function)
{
    return (uint8_t *)function->key - ROOM_HOOK_RETURN;
}

static bool is_changed(CodeChange change)
{
    if (change == CODE_FORBIDDEN) {
        counters_are_allowed = false;
        notice_raise(NOTICE_CODE_PROTECTED);
    }
    return change == CODE_CHANGED;
}

static void activate(void *argument)
{
    Function *function = argument;
    if (!room_is_active(room_of(function)))
        is_changed(room_activate(room_of(function), &hook_state.counters, function->counter));
}

static void switch_to_counter(void *argument)
{
    Function *function = argument;
    // Without an unwind entry that starts at the room, samples could not tell the function.
    const uint8_t *start = (const uint8_t *)function->start;
    if (!start || skip_endbr64(start) != room_of(function) || !room_is_at(room_of(function))) {
        notice_raise(NOTICE_NO_ROOM);
        return;
    }
    if (function->keeps_hooks || counted_size == MOST_COUNTED)
        return;
    function->counter = counted_size;
    counted[counted_size] = function;
    __atomic_store_n(&counted_size, counted_size + 1, __ATOMIC_RELEASE);
    if (is_changed(room_activate(room_of(function), &hook_state.counters, function->counter)))
        __atomic_store_n(&function->state, FUNCTION_COUNTED, __ATOMIC_SEQ_CST);
}

void counters_try_switch(Function *function)
{
    if (!try_lock())
        return;
    if (function->state == FUNCTION_PROVED_SHORT && counters_are_allowed)
        call_keeping_vectors(switch_to_counter, function);
    if (function->state == FUNCTION_PROVED_SHORT)
        function->state = FUNCTION_UNTIMED;
    unlock();
}

static void add_calls(Thread *thread, Node *path, Function *function, uint64_t calls)
{
    Callee callee = callee_of_function(function);
    Node *node = tree_child(&thread->tree, &thread->arena, path, &callee, SITE_COUNTED);
    if (node)
        node->calls += calls;
}

// A room that a signal interrupted may yet add to the block. That call is then counted beneath the
// block's next path, but it is counted.
static void take_back(Thread *thread, CounterBlock *block)
{
    if (!block->path)
        return;
    block->path->counters = NULL;
    for (uint32_t i = 0, size = counters_size(); i < size; i++) {
        if (block->counters[i])
            add_calls(thread, block->path, counted[i],
                      __atomic_exchange_n(&block->counters[i], 0, __ATOMIC_RELAXED));
    }
    block->path = NULL;
}

static void lend_block(Thread *thread)
{
    ThreadMemory *memory = thread->memory;
    CounterBlock *block = &memory->blocks[memory->next_block];
    if (!block->counters)
        block->counters = pages_map(MOST_COUNTED * sizeof *block->counters);
    if (!block->counters)
        return;
    take_back(thread, block);
    block->path = thread->path;
    block->path->counters = block->counters;
    memory->next_block = (memory->next_block + 1) % MOST_COUNTER_BLOCKS;
}

// A block is 32 KB of address space and a page fault, which a path with a few calls does not earn.
static bool has_earned_block(Thread *thread, Node *path, Function *function)
{
    enum { CALLS_WITHOUT_BLOCK = 16 };
    const Node *node = tree_find(&thread->tree, path, (uintptr_t)function, SITE_COUNTED);
    return node ? node->calls >= CALLS_WITHOUT_BLOCK : thread->tree.has_folded;
}

void counters_count_call(Thread *thread, Node *path, Function *function)
{
    // The file has been unloaded and loaded again.
    if (!room_is_active(room_of(function)) && counters_are_allowed && try_lock()) {
        call_keeping_vectors(activate, function);
        unlock();
    }
    if (path == thread->path && !path->counters && has_earned_block(thread, path, function))
        lend_block(thread);
    if (path == thread->path)
        frames_settle(thread);
    add_calls(thread, path, function, 1);
}

// A thread that entered the function before the switch would go on counting beneath it.
static void send_to_entry_hook(const Function *function)
{
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (__atomic_load_n(&thread->path, __ATOMIC_RELAXED)->callee.function == function)
            __atomic_store_n(thread->counters_used, NULL, __ATOMIC_RELAXED);
    }
}

typedef struct {
    const Module *module;
    uintptr_t site;
} ExitCall;

static void remove_exit(void *argument)
{
    const ExitCall *call = argument;
    const uint8_t *start = (const uint8_t *)walk_function_at(call->site - 1);
    const Function *function =
        start ? functions_find((uintptr_t)skip_endbr64(start) + ROOM_HOOK_RETURN, call->module)
              : NULL;
    if (function && function->state != FUNCTION_COUNTED)
        return;
    if (function)
        send_to_entry_hook(function);
    if (function && is_changed(exit_call_remove((uint8_t *)call->site, call->module->exit_hook)))
        send_to_entry_hook(function);
    else
        lasting_exits[hash_number(call->site, KNOWN_EXIT_BITS)] = call->site;
}

void counters_notice_exit(const Module *module, uintptr_t site)
{
    if (counted_size && lasting_exits[hash_number(site, KNOWN_EXIT_BITS)] != site && try_lock()) {
        call_keeping_vectors(remove_exit, &(ExitCall){module, site});
        unlock();
    }
}

void counters_end_thread(Thread *thread)
{
    hook_state.counters = NULL;
    for (unsigned i = 0; i < MOST_COUNTER_BLOCKS; i++)
        take_back(thread, &thread->memory->blocks[i]);
    thread->memory->next_block = 0;
}

void counters_forget_parent(ThreadMemory *memory)
{
    for (CounterBlock *block = memory->blocks; block < memory->blocks + MOST_COUNTER_BLOCKS;
         block++) {
        // A fresh block costs nothing until it is needed; clearing this one would copy its pages.
        block->counters = NULL;
        block->path = NULL;
    }
    memory->next_block = 0;
}
