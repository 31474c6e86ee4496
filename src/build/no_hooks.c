// Empty hooks for a program without the C library, which otherwise has some of these names.
#include "format/own_code.h"

void __cyg_profile_func_enter(__attribute__((unused)) void *function,
                              __attribute__((unused)) void *caller)
{
}

void __cyg_profile_func_exit(__attribute__((unused)) void *function,
                             __attribute__((unused)) void *caller)
{
}

// clang's entry hook, which must keep every register.
void __fentry__(void)
{
}
