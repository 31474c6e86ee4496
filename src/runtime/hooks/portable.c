// The hooks of -finstrument-functions, for processors that have none in assembly.
#include "runtime/hooks/layout.h"

extern ProfwrapModule profwrap_module __attribute__((visibility("hidden")));

// An empty range: these hooks do all their work in the recorder, which accounts for its own time.
const char profwrap_hooks_begin[1];
extern const char profwrap_hooks_end[1] __attribute__((alias("profwrap_hooks_begin")));

void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)caller;
    profwrap_enter((uintptr_t)function, (uintptr_t)PROFWRAP_HERE - 8,
                   (uintptr_t)__builtin_return_address(0), &profwrap_module);
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)caller;
    profwrap_leave((uintptr_t)function, (uintptr_t)PROFWRAP_HERE - 8,
                   (uintptr_t)__builtin_return_address(0), &profwrap_module);
}
