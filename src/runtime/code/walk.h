// Walking up the calling thread's stack with the tables that exceptions use (.eh_frame), on x86-64
// and aarch64. Where hand-written or generated code has no tables, or wrong ones, the stack is
// searched for the next return address from which the tables lead to the outermost frame.
//
// All of it is safe in a signal handler and on a damaged stack, takes no lock and leaves errno
// alone. System calls are made only for stack pages that were not seen before; see readable.h.
#pragma once

#include "runtime/code/readable.h"
#include "runtime/code/unwind_rules.h"

#include <stddef.h>
#include <ucontext.h>

// What is known of one address in the code.
typedef struct {
    uintptr_t pc;
    const void *file;
    UnwindRules rules;
    bool is_call;          // `pc` is the last byte of a call
    bool is_signal_return; // the rules are of no use, for the kernel has saved every register
    uintptr_t function;
} CodePoint;

enum { WALK_CACHE_SETS = 168, WALK_CACHE_WAYS = 2 };

// Belongs to one thread, and is valid when zeroed. A signal handler may walk with it while the code
// that it interrupted does.
typedef struct WalkCache {
    OwnStack stack;
    uintptr_t outermost_sp;
    unsigned generation, writes;
    CodePoint points[WALK_CACHE_SETS][WALK_CACHE_WAYS];
} WalkCache;

typedef struct {
    uintptr_t pc;       // within the running instruction; in a caller, the return address - 1
    uintptr_t function; // first address of the function by its unwind entry, or 0
    uintptr_t cfa;      // the caller's stack pointer; 0 if unknown
    const void *file;   // the struct link_map of the file that holds pc, or NULL
    bool follows_gap;   // frames between this one and the one before it may be missing
    // The kernel's return trampoline: the next frame was interrupted, not calling.
    bool is_signal_frame;
} WalkFrame;

// Innermost first; returns how many. A NULL context starts at the caller of walk_stack.
// `*is_whole` says whether the outermost frame was reached, which a coroutine does not have.
size_t walk_stack(WalkCache *cache, const ucontext_t *context, WalkFrame *frames, size_t capacity,
                  bool *is_whole);

// A library was unloaded, so all caches are stale.
void walk_forget(void);

// The first address of the function that holds `pc`, or 0.
uintptr_t walk_function_at(uintptr_t pc);
