// Standing in for a function of libc. In a dynamic program our definition comes first in the
// search order; in a static one the linker's --wrap redirects the calls. One source serves both:
//
//     INTERPOSE(int, fsync, (int fd))
//     {
//         return REAL(fsync)(fd);
//     }
#pragma once

#include "runtime/calls.h"

#ifdef RUNTIME_STATIC

// The build lists every __wrap_ symbol of the archive in the link's --wrap options.
#define INTERPOSE(type, name, parameters)                                                          \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters
#define REAL(name) __real_##name

#else

// Looks up the next definition of `name` and keeps it in *slot. Leaves errno alone.
void *interpose_resolve(void **slot, const char *name);

// The assembler name keeps libc's macros, inlines and redirects away from our definition.
// It is weak, so that a program with the runtime built in may have its own function of that name.
#define INTERPOSE(type, name, parameters)                                                          \
    static void *next_##name __attribute__((unused));                                              \
    PROFWRAP_EXPORT __attribute__((weak)) type interposed_##name parameters __asm__(#name);        \
    type interposed_##name parameters
#define REAL(name)                                                                                 \
    ((__typeof__(&interposed_##name))(next_##name ? next_##name                                    \
                                                  : interpose_resolve(&next_##name, #name)))

#endif
