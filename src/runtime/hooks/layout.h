// What the hooks in each instrumented file and the recorder agree on. Installed programs carry
// their hooks with them, so a change here needs new names for the functions, and stand-ins for the
// old ones in lifecycle/release_1.c.
#pragma once

#include "format/callee.h"

typedef struct Module Module;

// One in each instrumented program and library.
typedef struct {
    const uint8_t *hooks_begin, *hooks_end; // the code of x86_64.S, or NULL
    const uint8_t *entry_hook, *exit_hook;  // within it
    uint64_t home;                          // see format/home.h
    Module *record;                         // the recorder's, NULL until it has seen this file
} ProfwrapModule;

// With NULL, it only starts the recording.
PROFWRAP_EXPORT void profwrap_file_load(ProfwrapModule *file);
PROFWRAP_EXPORT void profwrap_file_unload(ProfwrapModule *file);

// These touch no floating-point or vector register.
//
// A position is a stack address that orders frames: 8 bytes below the stack pointer of the
// function that called the hook. `site` is the hook's return address. `function` is the address
// that -finstrument-functions passes, and 0 from the hooks of x86_64.S.
PROFWRAP_EXPORT void profwrap_hook_enter(uintptr_t function, uintptr_t position, uintptr_t site,
                                         ProfwrapModule *file);
PROFWRAP_EXPORT void profwrap_hook_leave(uintptr_t function, uintptr_t position, uintptr_t site,
                                         ProfwrapModule *file);

// Control goes on in the function whose stack pointer is `here`, after a throw or a long jump.
PROFWRAP_EXPORT void profwrap_hook_resume(void *here);
