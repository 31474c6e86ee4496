// The portable hooks for a program without the C library, which otherwise has such empty ones.
#include "format/own_code.h"

void __cyg_profile_func_enter(__attribute__((unused)) void *function,
                              __attribute__((unused)) void *caller)
{
}

void __cyg_profile_func_exit(__attribute__((unused)) void *function,
                             __attribute__((unused)) void *caller)
{
}
