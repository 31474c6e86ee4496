// Standing in for a function of libc:
//
//     INTERPOSE(int, fsync, (int fd))
//     {
//         return REAL(fsync)(fd);
//     }
//
// Each use makes an Interposer, and an exported stub that jumps to its `entry`. In a dynamic
// program the stub has libc's name, and comes before libc in the search order. In a static one the
// linker's --wrap leads to it; see libprofwrap-static.wrap in local.mk.
#pragma once

#include "format/callee.h"
#include "runtime/base/table.h"

#include <stdbool.h>

typedef struct {
    // Our definition, unless the next one is not libc's. A project's library may have a getline or
    // send with other parameters, which we must not touch.
    void *entry;
    void *next; // NULL until it has been looked up
    const char *name;
    bool is_vital;
} Interposer;

// The linker marks the ends of the section.
extern Interposer __start_profwrap_interposers[] __attribute__((visibility("hidden")));
extern Interposer __stop_profwrap_interposers[] __attribute__((visibility("hidden")));

// Looks up every next definition. Doing so at the first call would free the text of dlerror that
// is being printed, and is unsafe in a signal handler or while another thread is in dlopen.
void interpose_start(void);

// For calls that come even before that, from other libraries' constructors. Leaves errno alone.
void *interpose_resolve(Interposer *interposer);

// Set meanwhile. What the loader then allocates is not the program's doing.
extern __thread bool interpose_is_resolving
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

#define INTERPOSE(type, name, parameters) INTERPOSE_AS(false, type, name, parameters)

// For a call that we must see to do no harm and lose nothing. These also reach us from a plain
// program that has loaded an instrumented library; see host.h.
#define INTERPOSE_VITAL(type, name, parameters) INTERPOSE_AS(true, type, name, parameters)

#define REAL(name) ((__typeof__(&interposed_##name))NEXT_DEFINITION(interposer_##name))

// A function that we call without standing in for it, past anything of that name in the program.
#define LIBC(name)                                                                                 \
    ({                                                                                             \
        INTERPOSER libc_##name = {.next = KNOWN_AT_LINK(name), #name};                             \
        (__typeof__(&name))NEXT_DEFINITION(libc_##name);                                           \
    })

// The rest serves those.

#ifdef RUNTIME_STATIC
#define STUB_NAME(name) "profwrap_wrap_" #name
#define KNOWN_AT_LINK(definition) definition
#else
#define STUB_NAME(name) #name
#define KNOWN_AT_LINK(definition) 0
#endif

#define INTERPOSER static Interposer IN_TABLE(profwrap_interposers)
#define NEXT_DEFINITION(interposer)                                                                \
    ((interposer).next ? (interposer).next : interpose_resolve(&(interposer)))

#if defined __x86_64__
#define JUMP_TO_ENTRY(name) "endbr64; jmp *interposer_" #name "(%rip)"
#elif defined __aarch64__
#define JUMP_TO_ENTRY(name)                                                                        \
    "hint 34; adrp x16, interposer_" #name "; ldr x16, [x16, :lo12:interposer_" #name "]; br x16"
#endif

// The stub is weak, so that a program with the runtime built in may have its own function of that
// name. Naming it in assembly keeps libc's macros, inlines and redirects away from it.
// clang-format off
#ifdef JUMP_TO_ENTRY
#define STUB(stub, name)                                                                           \
    __asm__(".pushsection .text; .p2align 4; .weak " stub "; .type " stub ", %function\n"          \
            stub ": .cfi_startproc; " JUMP_TO_ENTRY(name) "; .cfi_endproc\n"                       \
            ".size " stub ", . - " stub "; .popsection")
#else
#define STUB(stub, name) __asm__(".weak " stub "; .set " stub ", interposed_" #name)
#endif
// clang-format on

#define INTERPOSE_AS(is_vital, type, name, parameters)                                             \
    static type interposed_##name parameters;                                                      \
    extern char __real_##name[];                                                                   \
    INTERPOSER interposer_##name = {interposed_##name, KNOWN_AT_LINK(__real_##name), #name,        \
                                    is_vital};                                                     \
    STUB(STUB_NAME(name), name);                                                                   \
    static type interposed_##name parameters
