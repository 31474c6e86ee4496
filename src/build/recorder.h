// What a link needs for the built-in profiler. Every word starts with -Wl, and so serves a call of
// the linker itself too.
#pragma once

#include "build/setup.h"
#include "compiler/command.h"
#include "definition/flags.h"

// Adds the hooks and the recorder to flags->link and flags->libraries. `own_libc` is Toolchain's.
void recorder_add(DefinitionFlags *flags, const Setup *setup, const CompilerCommand *link,
                  bool own_libc);

// For a link without the C library, which cannot have the recorder: hooks that do nothing, should
// an object call them.
void recorder_add_no_hooks(DefinitionFlags *flags);
