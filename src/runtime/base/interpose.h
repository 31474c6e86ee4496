// Standing in for a function of libc. In a dynamic program our definition comes before libc's in
// the search order; in a static one the linker's --wrap redirects the calls. One source serves
// both:
//
//     INTERPOSE(int, fsync, (int fd))
//     {
//         return REAL(fsync)(fd);
//     }
//
// REACH_LIBC(name) allows LIBC(name) for a function that we call without standing in for it. That
// gets past a sanitizer, and past anything of the same name in the program.
#pragma once

#include "runtime/sources/calls.h"

#ifdef RUNTIME_STATIC

// The build lists every __wrap_ symbol of the archive in the link's --wrap options.
#define INTERPOSE(type, name, parameters)                                                          \
    type __real_##name parameters;                                                                 \
    PROFWRAP_EXPORT type __wrap_##name parameters
#define REAL(name) __real_##name
#define REACH_LIBC(name)
#define LIBC(name) name

static inline void interpose_start(void)
{
}

#else

typedef struct {
    // Where the exported name leads: to our definition, unless the next one is not libc's. A
    // project's library may have a getline or send with other parameters, which we must not touch.
    void *entry;
    void *next; // NULL until it has been looked up
    const char *name;
} Interposer;

// Looks up every next definition. Doing so at the first call would free the text of dlerror that
// is being printed, and is unsafe in a signal handler or while another thread is in dlopen.
void interpose_start(void);

// For calls that come even before that, from other libraries' constructors. Leaves errno alone.
void *interpose_resolve(Interposer *interposer);

#define INTERPOSER(name, entry)                                                                    \
    static Interposer interposer_##name                                                            \
        __attribute__((used, section("profwrap_interposers"), aligned(8))) = {entry, 0, #name};
#define NEXT_DEFINITION(name)                                                                      \
    (interposer_##name.next ? interposer_##name.next : interpose_resolve(&interposer_##name))

#if defined __x86_64__
#define JUMP_TO_ENTRY(name) "endbr64; jmp *interposer_" #name "(%rip)"
#elif defined __aarch64__
#define JUMP_TO_ENTRY(name)                                                                        \
    "hint 34; adrp x16, interposer_" #name "; ldr x16, [x16, :lo12:interposer_" #name "]; br x16"
#endif

// The name is weak, so that a program with the runtime built in may have its own function of that
// name, and is given in assembly, which keeps libc's macros, inlines and redirects away from it.
#ifdef JUMP_TO_ENTRY
#define INTERPOSED_LINKAGE static
// clang-format off
#define EXPORT_INTERPOSED(type, name, parameters)                                                  \
    __asm__(".pushsection .text; .p2align 4; .weak " #name "; .type " #name ", %function\n"        \
            #name ": .cfi_startproc; " JUMP_TO_ENTRY(name) "; .cfi_endproc\n"                      \
            ".size " #name ", . - " #name "; .popsection");                                        \
    static type interposed_##name parameters;
// clang-format on
#else
#define INTERPOSED_LINKAGE
#define EXPORT_INTERPOSED(type, name, parameters)                                                  \
    PROFWRAP_EXPORT __attribute__((weak)) type interposed_##name parameters __asm__(#name);
#endif

#define INTERPOSE(type, name, parameters)                                                          \
    EXPORT_INTERPOSED(type, name, parameters)                                                      \
    INTERPOSER(name, interposed_##name)                                                            \
    INTERPOSED_LINKAGE type interposed_##name parameters
#define REAL(name) ((__typeof__(&interposed_##name))NEXT_DEFINITION(name))
#define REACH_LIBC(name) INTERPOSER(name, 0)
#define LIBC(name) ((__typeof__(&name))NEXT_DEFINITION(name))

#endif
