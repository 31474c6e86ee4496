// The instrumented functions that have been called, and how closely each is watched. All threads
// share them. A function starts with each call timed. Once its calls have proved frequent and
// short, it is only counted: by a bare counter in its room if possible, else by its hooks.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/base/clock.h"
#include "runtime/base/hash.h"
#include "runtime/code/modules.h"

typedef enum {
    FUNCTION_TIMED,
    FUNCTION_PROVED_SHORT, // its next call decides between the next two
    FUNCTION_UNTIMED,
    FUNCTION_COUNTED, // see counters.h
    FUNCTION_DOUBLED, // the project's own -finstrument-functions reports it beside our hooks
} FunctionState;

typedef struct Function {
    struct Function *next_in_bucket;
    // Its address with -finstrument-functions, and else where its entry hook returns to.
    uintptr_t key;
    const Module *module;
    FunctionState state;
    uint32_t counter;          // its index, once it is counted
    bool keeps_hooks;          // see frames_keep_hooks
    uint8_t pushed;            // bytes that are on the stack only during its entry hook
    uintptr_t start;           // of the code that calls its hook, or 0 without an unwind entry
    uintptr_t address;         // within the module
    const struct Stack *model; // see sources/sample/short_threads.c
    // Since it was last judged. Threads may lose each other's updates, which does no harm.
    uint64_t calls, ticks, latest_end, calls_to_judge;
} Function;

enum { FUNCTION_BUCKET_BITS = 14 };
extern Function *function_buckets[1 << FUNCTION_BUCKET_BITS] __attribute__((visibility("hidden")));

// Another file may since have taken a function's addresses, so the module is part of its identity.
static inline Function *functions_find(uintptr_t key, const Module *module)
{
    Function *function = __atomic_load_n(&function_buckets[hash_number(key, FUNCTION_BUCKET_BITS)],
                                         __ATOMIC_ACQUIRE);
    while (function && (function->key != key || function->module != module))
        function = function->next_in_bucket;
    return function;
}

// For a call of its entry hook that returns to `site`. NULL when memory runs out.
Function *functions_add(Arena *arena, uintptr_t key, uintptr_t site, const Module *module);

void function_judge(Function *function);

// A timed call took so many ticks, and has ended `now`.
static inline void function_add_call(Function *function, uint64_t ticks, uint64_t now,
                                     bool is_recursive)
{
    // Recursive calls overlap, and would add up to more than the time that has passed.
    uint64_t since = elapsed(function->latest_end, now);
    function->ticks += is_recursive && since < ticks ? since : ticks;
    function->latest_end = now;
    if (++function->calls >= function->calls_to_judge)
        function_judge(function);
}
