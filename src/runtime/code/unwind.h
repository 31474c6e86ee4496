// Walking up the real stack with the tables that exceptions use (.eh_frame). Safe in a signal
// handler, and on a damaged stack. Only x86-64 has it; elsewhere every walk ends at once.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

typedef struct {
    bool is_valid;      // the next two fields describe the function at `pc`
    uintptr_t function; // its first address
    uintptr_t cfa;      // the stack pointer of its caller
    uintptr_t pc;       // within the instruction that it is running: in a caller, the call
    uintptr_t sp, fp;
    uintptr_t caller_fp;
    uintptr_t readable_page;
    unsigned steps;
} Walk;

// Starts at the function that a signal interrupted. `pc` and `sp` are set even if it is not valid.
void walk_from_signal(Walk *walk, const ucontext_t *context);

// Starts at the caller.
void walk_from_here(Walk *walk);

// Moves on to the caller. Gives up after a few hundred frames.
void walk_up(Walk *walk);

// The first address of the function that holds `pc`, or 0.
uintptr_t walk_function_at(uintptr_t pc);

// The path of the library that holds `pc`, or "".
const char *walk_file_at(uintptr_t pc);
