// One intercepted call: of a compiler or a linker, which is rewritten.
#pragma once

#include "build/additions.h"

// Replaces this process by the call as it is, with nothing below it intercepted. `path` may be a
// name to look for in PATH.
G_NORETURN void call_unchanged(const char *path, char *const *argv);

// The same for the instrumented command. `name` is its argv[0], which carries meaning for mpicc and
// clang++. Inside a build, it first tells prof-wrap what is about to happen.
G_NORETURN void call_instrumented(Setup *setup, const CompilerCommand *command, const char *name);

// The same for a call of the linker itself. One that names no instrumented file is not changed.
G_NORETURN void call_linker(const Setup *setup, char *const *argv);

// The commands that call_instrumented() would run, as lines for a shell. If it would instrument
// nothing, it says why on stderr.
char *call_show(Setup *setup, const CompilerCommand *command, GError **error);
