// What a compiler really is and accepts. `cc` or `mpicc` may be anything, so it is tried on a small
// source, once: the answer is kept in the user's cache until the compiler changes.
#pragma once

#include "build/setup.h"
#include "compiler/command.h"
#include "compiler/marking.h"

typedef enum {
    HOOKS_NONE,
    HOOKS_PORTABLE, // it takes the built-in profiler's flags only without FACT_X86_64
    HOOKS_NATIVE,
} HookSupport;

typedef struct {
    bool works;    // it compiled the trial
    bool foreign;  // its code is for another processor or word size
    bool own_libc; // it links with a C library that is older than the recorder's, as conda's do
    bool refuses_plugin; // tried only for a set-up with loops
    MarkingMethod marking;
    HookSupport hooks;
    const char *library_dir; // where the dialect's own library is, or ""; an interned string
} Toolchain;

// For the compiler and target of this command.
Toolchain toolchain_find(Setup *setup, const CompilerCommand *command);

// The name that profiler definitions know it by.
const char *toolchain_family(Toolchain toolchain, const CompilerCommand *command);

// FACT_X86_64, if that holds and the compiler can use it.
unsigned toolchain_facts(Toolchain toolchain);

// Whether an object or an assembler file names the built-in profiler's hooks.
bool toolchain_calls_hooks(const char *path);
