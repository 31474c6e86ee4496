// The text inside a block, and the options that it records.
#pragma once

#include "build/setup.h"
#include "makefile/propose/plan.h"

// The options as words for prof-adapt or prof-wrap.
GStrv render_options(const SetupOptions *options);

// Fills *options from a block's content.
bool render_read_options(const char *content, SetupOptions *options, GError **error);

// A body that defines the profiler's flags and appends them as planned.
char *render_flags(const SetupOptions *options, const FilePlan *plan, GError **error);

// A body that runs each recipe with its compilers intercepted. `bourne` says that the Makefile's
// shell can read a script of sh.
char *render_hook(const SetupOptions *options, bool bourne, GError **error);
