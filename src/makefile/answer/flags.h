// What an adapted build needs for the compiler and the install of the day. None of it is stored in
// the user's files.
//
// A block of format 1 asks for these with --print-flags and --print-hook, which must keep working.
#pragma once

#include "build/setup.h"

// The shell words that `arguments`, a compiler and its flags, still need. `name` is that of a
// kind (flag_kinds.h). Warns if words are not enough.
char *answer_flags(Setup *setup, const char *name, char *const *arguments, GError **error);

// The path, quoted for the shell, of a script that runs its arguments with compilers intercepted.
char *answer_hook(const Setup *setup, GError **error);

// The shell words to put before a compiler (build/launcher.h).
char *answer_prefix(const SetupOptions *options, bool by_path);

// Whether PATH finds our own command of this name.
bool answer_is_on_path(const char *command);
