// The hooks of -finstrument-functions, for compilers and processors that cannot call x86_64.S.
// Their archive comes last in the link, so a project that has hooks of these names keeps its own.
#include "runtime/hooks/layout.h"

extern ProfwrapModule profwrap_module __attribute__((visibility("hidden")));

__attribute__((weak)) void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)caller;
    profwrap_hook_enter((uintptr_t)function, (uintptr_t)PROFWRAP_HERE - 8,
                        (uintptr_t)__builtin_return_address(0), &profwrap_module);
}

__attribute__((weak)) void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)caller;
    profwrap_hook_leave((uintptr_t)function, (uintptr_t)PROFWRAP_HERE - 8,
                        (uintptr_t)__builtin_return_address(0), &profwrap_module);
}

// Cray's names for them, under -hfunc_trace.
void __pat_tp_func_entry(void *function, void *caller)
    __attribute__((weak, alias("__cyg_profile_func_enter")));
void __pat_tp_func_return(void *function, void *caller)
    __attribute__((weak, alias("__cyg_profile_func_exit")));
