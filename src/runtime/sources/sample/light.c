#include "runtime/sources/sample/light.h"

#include "runtime/base/hash.h"
#include "runtime/base/messages.h"
#include "runtime/base/process.h"
#include "runtime/base/vectors.h"
#include "runtime/code/modules.h"
#include "runtime/code/unwind.h"
#include "runtime/sources/sample/hook_calls.h"

#include <sched.h>

enum { TABLE_BITS = 15, TABLE_SIZE = 1 << TABLE_BITS, NODES_PER_REVIEW = 2048 };

enum { BUSY_SAMPLES = 4, QUIET_REVIEW_INTERVAL = 16 };

// Hot: called this often, and at least once in every HOT_INTERVAL_NS of the run.
enum { HOT_CALLS = 20000, HOT_INTERVAL_NS = 100000 };

typedef struct {
    Callee callee;
    uint64_t calls;
    bool is_off, is_kept; // is_kept: it cannot be switched off
} ShortFunction;

bool light_is_on;
static ShortFunction *functions; // open addressing, by key
static unsigned function_count, off_count;

// Held to change the table or any code. A handler never waits for it.
static bool is_locked;

static bool try_lock(void)
{
    return !__atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE);
}

static void unlock(void)
{
    __atomic_store_n(&is_locked, false, __ATOMIC_RELEASE);
}

void light_start(void)
{
#ifdef __x86_64__
    functions = pages_map(TABLE_SIZE * sizeof *functions);
#endif
    light_is_on = functions != NULL;
    if (!light_is_on)
        notice_raise(NOTICE_NO_LIGHT_MODE);
}

void light_after_fork(void)
{
    unlock();
}

bool light_was_used(void)
{
    return light_is_on || off_count;
}

static ShortFunction *slot_for(uintptr_t key)
{
    size_t index = hash_number(key, TABLE_BITS);
    while (functions[index].callee.key && functions[index].callee.key != key)
        index = (index + 1) % TABLE_SIZE;
    return &functions[index];
}

static ShortFunction *function_at(uintptr_t start)
{
    for (size_t i = 0; start && i < sizeof key_offsets; i++) {
        ShortFunction *function = slot_for(start + key_offsets[i]);
        if (function->callee.key && function->callee.module->is_loaded)
            return function;
    }
    return NULL;
}

const Callee *light_function_at(uintptr_t start)
{
    const ShortFunction *function = function_at(start);
    return function && function->is_off ? &function->callee : NULL;
}

bool light_has_switched_off(const Node *node)
{
    if (!off_count || node->callee.kind != NODE_FUNCTION)
        return false;
    const ShortFunction *function = slot_for(node->callee.key);
    return function->is_off && function->callee.module == node->callee.module;
}

void light_wait_for_changes(void)
{
    while (!try_lock())
        sched_yield();
    unlock();
}

static bool switch_off_call(const Module *module, uintptr_t site)
{
    SwitchResult result = hook_call_switch_off(module, site);
    if (result == SWITCH_FORBIDDEN && !off_count) {
        light_is_on = false;
        notice_raise(NOTICE_CODE_PROTECTED);
    }
    return result == SWITCHED_OFF;
}

static void add_calls(const Callee *callee, uint64_t calls, uint64_t run_ns)
{
    ShortFunction *function = slot_for(callee->key);
    if (!function->callee.key && function_count++ >= TABLE_SIZE / 2)
        return;
    if (function->callee.module != callee->module) {
        function->is_off = function->is_kept = false;
        function->calls = 0;
        function->callee.module = callee->module;
        __atomic_thread_fence(__ATOMIC_RELEASE);
        function->callee = *callee;
    }
    function->calls += calls;
    if (function->is_kept || function->calls < HOT_CALLS ||
        function->calls < run_ns / HOT_INTERVAL_NS)
        return;
    // Samples must be able to find it: not so if it was inlined, or has no unwind table.
    if (function_at(walk_function_at(callee->site)) == function &&
        switch_off_call(callee->module, callee->site)) {
        function->is_off = true;
        off_count++;
    } else if (!function->is_off) {
        function->is_kept = true;
    }
}

void light_review(Thread *thread)
{
    // While no sample falls in the hooks, there is little to gain from looking.
    uint32_t quiet_samples = thread->samples.taken - thread->samples.taken_at_last_overhead;
    if ((quiet_samples > BUSY_SAMPLES && quiet_samples % QUIET_REVIEW_INTERVAL) || !try_lock())
        return;
    uint64_t run_ns = thread->samples.last.moment.ns - process.start.ns;
    uint32_t *next = &thread->samples.next_to_review, size = thread->tree.size;
    for (uint32_t i = 0; i < NODES_PER_REVIEW && i < size && light_is_on; i++) {
        *next = *next + 1 < size ? *next + 1 : 0;
        Node *node = thread->tree.nodes[*next];
        uint64_t calls = node->slot->calls - node->calls_at_last_review;
        if (calls && node_is_short(node)) {
            node->calls_at_last_review += calls;
            add_calls(&node->callee, calls, run_ns);
        }
    }
    unlock();
}

typedef struct {
    const Module *module;
    uintptr_t key, site;
} ExitHook;

static void switch_off_exit(void *argument)
{
    const ExitHook *hook = argument;
    if (light_function_at(hook->key ? hook->key : walk_function_at(hook->site)) && try_lock()) {
        switch_off_call(hook->module, hook->site);
        unlock();
    }
}

void light_notice_exit(const Module *module, uintptr_t key, uintptr_t site)
{
    ExitHook hook = {module, key, site};
    if (off_count)
        call_keeping_vectors(switch_off_exit, &hook);
}
