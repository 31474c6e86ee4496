// What a block asks prof-adapt each time make reads it. The flags are not stored in the Makefile,
// so they fit the compiler and the install of the day. Adapted Makefiles outlive releases: these
// questions, and the form of their answers, must not change. Each also has make rebuild what the
// last build made another way (outdate.h).
#pragma once

#include "build/setup.h"
#include "makefile/flag_kinds.h"

// --print-flags=KIND -- COMPILER FLAGS...: the shell words that such a command still needs.
// Warns if words are not enough.
char *answer_flags(Setup *setup, const char *name, char *const *arguments, GError **error);

// --print-hook: the path of a shell script that runs its arguments with compilers intercepted.
char *answer_hook(const Setup *setup, GError **error);

// --outdate, from a block that is turned off. There is no text to answer.
bool answer_outdate(GError **error);
