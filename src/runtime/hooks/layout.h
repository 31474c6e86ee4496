// What the hooks in each instrumented file and the recorder agree on. Installed programs carry
// their hooks with them, so a change here needs a new HOOK_STATE name: the loader then refuses an
// old program instead of letting it corrupt memory. record/recorder.c checks these against C.
#pragma once

#define HOOK_STATE profwrap_hook_state_1

// Around a nested function's entry hook, GCC pushes and pops %r10. These are the pop's two bytes.
#define POP_STATIC_CHAIN 0x5a41
// From a function's start to its key: endbr64, that push, the call of the hook, and the pop.
#define LONGEST_ENTRY 14

// HookState
#define STATE_TOP 0
#define STATE_LIMIT 8

// Frame
#define FRAME_SLOT 0
#define FRAME_POSITION 8
#define FRAME_TAIL_POSITION 16
#define FRAME_TAIL_RETURN 24
#define FRAME_TAIL_JUMP 32
#define FRAME_SIZE 40

// Slot
#define SLOT_KEY 0
#define SLOT_CALLS 8
#define SLOT_CHILDREN 16
#define SLOT_CHILD_MASK 24
#define SLOT_SIZE 32

#ifndef __ASSEMBLER__

#include "runtime/sources/calls.h"

typedef struct Module Module;

// One in each instrumented program and library.
typedef struct {
    const char *hooks_begin, *hooks_end; // the hooks' code, whose samples are overhead
    Module *record;                      // the recorder's, NULL until it has seen this file
} ProfwrapModule;

PROFWRAP_EXPORT void profwrap_module_load(ProfwrapModule *file);
PROFWRAP_EXPORT void profwrap_module_unload(ProfwrapModule *file);

// The slow paths. They touch no floating-point or vector register.
//
// A position is a stack address that orders frames: 8 bytes below the stack pointer of the
// function that called the hook. `site` is the hook's return address. `key` identifies the
// function: its address with -finstrument-functions, and `site` with GCC's -mfentry hooks.
PROFWRAP_EXPORT void profwrap_enter(uintptr_t key, uintptr_t position, uintptr_t site,
                                    ProfwrapModule *file);
// `key` is 0 from the -mfentry hooks.
PROFWRAP_EXPORT void profwrap_leave(uintptr_t key, uintptr_t position, uintptr_t site,
                                    ProfwrapModule *file);

// Control goes on in the function whose stack pointer is `here`, after a throw or a long jump.
PROFWRAP_EXPORT void profwrap_resume(void *here);

#endif
