// The environments of a wrapped build.
#pragma once

#include "build/setup.h"

// What to set, as NAME=VALUE, so that the compilers that a process starts are instrumented. It
// builds on this process's LD_PRELOAD and ASAN_OPTIONS, and stays valid after the process ends.
GStrv environment_intercepting(const Setup *setup, GError **error);

// Its two parts: what the driver needs, and what loads the hook.
GStrv environment_for_driver(const Setup *setup);
GStrv environment_preloading(GError **error);

// The same as environment_intercepting(), with links at the front of PATH in place of the hook.
GStrv environment_with_shims(const Setup *setup, GError **error);

// Sets each NAME=VALUE of `settings`. Takes over `environment`, as g_environ_setenv() does.
GStrv environment_merge(GStrv environment, char *const *settings, unsigned count);

// This process's environment, for a compiler that is not to be intercepted again.
GStrv environment_below_compiler(void);

// Lets a plain build find <profwrap.h>, and DLIO Profiler's header with empty macros. Takes over
// the environment and returns it.
GStrv environment_add_headers(GStrv environment);
