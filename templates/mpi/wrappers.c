// Wrappers for one MPI. src/mpi/generate.c writes the two lists that are included here, from that
// MPI's mpi.h and the symbols of its libraries. For MPI_Send they hold, in short:
//
//     declared.h     DECLARE(SHARED, int, MPI_Send, (parameters))    and the same for PMPI_Send
//                    #define OWN_MPI_Send REAL(SHARED, PMPI_Send)    for calls of our own
//     defined.h      CALLEE(MPI_Send, ROLE_POINT)
//                    RULE(MPI_Send, ...), if rules.h or traffic.h has one
//                    WRAP_RULED(SHARED, MPI_Send, ...), or else WRAP_PLAIN
//                    WRAP_BENEATH(SHARED, PMPI_Send, ...), if it has a rule
//                    WRAP_FORTRAN(SHARED, mpi_send_, ...), and its other spellings
//
// A wrapper passes on to the next definition of its own name, so the MPI needs no profiling layer
// and other tools keep working.
#define _GNU_SOURCE

#include "header.h"
#include "profwrap-mpi-calls.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A function of a shared library is interposed; one of an archive is redirected with --wrap.
#define SYMBOL_SHARED(name) #name
#define SYMBOL_ARCHIVE(name) "__wrap_" #name
#define NEXT_SHARED(name) static void *next_##name;
#define NEXT_ARCHIVE(name) extern __typeof__(wrap_##name) __real_##name;
#define REAL_SHARED(name)                                                                          \
    ((__typeof__(&wrap_##name))(next_##name ? next_##name : find_next(&next_##name, #name)))
#define REAL_ARCHIVE(name) __real_##name
#define REAL(linkage, name) REAL_##linkage(name)

// Weak, so that a program's own definition wins.
#define WEAK __attribute__((weak, visibility("default")))
#define EXPORT WEAK __attribute__((section("profwrap_mpi_text")))

extern const char __start_profwrap_mpi_text[] __attribute__((visibility("hidden")));
extern const char __stop_profwrap_mpi_text[] __attribute__((visibility("hidden")));

__attribute__((constructor)) static void tell_runtime(void)
{
    profwrap_mpi_wrappers_are_at(__start_profwrap_mpi_text, __stop_profwrap_mpi_text);
}

#define DECLARE(linkage, type, name, parameters)                                                   \
    type wrap_##name parameters __asm__(SYMBOL_##linkage(name));                                   \
    NEXT_##linkage(name)

__attribute__((cold, noinline)) static void *find_next(void **slot, const char *name)
{
    *slot = dlsym(RTLD_NEXT, name);
    if (*slot)
        return *slot;
    // This is a library that calls its own copy, and the MPI comes before it in the search order.
    Dl_info found, here;
    void *first = dlsym(dlopen(NULL, RTLD_LAZY), name);
    if (!dladdr(first, &found) || !dladdr(slot, &here) || found.dli_fbase == here.dli_fbase) {
        fprintf(stderr, "profwrap: the MPI library lacks %s; rebuild with this MPI\n", name);
        abort();
    }
    return *slot = first;
}

#include "declared.h"

#include "rules.h"

#define CALLEE(function, role)                                                                     \
    static const ProfwrapMpiCallee callee_##function = {{#function, NODE_MPI}, role};

#define WRAP_PLAIN(linkage, function, type, parameters, arguments)                                 \
    EXPORT type wrap_##function parameters                                                         \
    {                                                                                              \
        ProfwrapMpiCall *call = profwrap_mpi_enter(&callee_##function, PROFWRAP_HERE);             \
        type result = REAL(linkage, function) arguments;                                           \
        profwrap_mpi_leave(call);                                                                  \
        return result;                                                                             \
    }

// `rule` is statements that set `result`. They see `call`, which is NULL if that is not recorded.
#define RULE(function, parameters, rule)                                                           \
    __attribute__((always_inline)) static inline int rule_##function(                              \
        ProfwrapMpiCall *call, __typeof__(&wrap_##function) real MORE parameters)                  \
    {                                                                                              \
        int result;                                                                                \
        call = profwrap_mpi_charged(&callee_##function, call);                                     \
        rule;                                                                                      \
        return result;                                                                             \
    }

// Put before a list that follows other parameters or arguments.
#define MORE(...) , ##__VA_ARGS__

#define WRAP_RULED(linkage, function, parameters, arguments)                                       \
    EXPORT int wrap_##function parameters                                                          \
    {                                                                                              \
        ProfwrapMpiCall *call = profwrap_mpi_enter(&callee_##function, PROFWRAP_HERE);             \
        int result = rule_##function(call, REAL(linkage, function) MORE arguments);                \
        profwrap_mpi_leave(call);                                                                  \
        return result;                                                                             \
    }

// Fortran layers reach C through the PMPI_ names too. Such a call is not counted a second time.
#define WRAP_BENEATH(linkage, function, parameters, arguments)                                     \
    EXPORT int wrap_P##function parameters                                                         \
    {                                                                                              \
        return rule_##function(NULL, REAL(linkage, P##function) MORE arguments);                   \
    }

// With --wrap, a PMPI_ name that has no rule needs a definition all the same.
#define PASS_SHARED(name, type, parameters, arguments)
#define PASS_ARCHIVE(name, type, parameters, arguments)                                            \
    EXPORT type wrap_##name parameters                                                             \
    {                                                                                              \
        return REAL_ARCHIVE(name) arguments;                                                       \
    }

// Fortran passes only addresses and lengths, so they need no decoding, and passing on more of them
// than were given does no harm.
typedef uintptr_t word;

#define WRAP_FORTRAN(linkage, name, function, type, parameters, arguments)                         \
    DECLARE(linkage, type, name, parameters)                                                       \
    EXPORT type wrap_##name parameters                                                             \
    {                                                                                              \
        ProfwrapMpiCall *call = profwrap_mpi_enter_fortran(&callee_##function, PROFWRAP_HERE);     \
        type result = REAL(linkage, name) arguments;                                               \
        profwrap_mpi_leave(call);                                                                  \
        return result;                                                                             \
    }

#define ALSO_SPELLED(linkage, name, spelling)                                                      \
    WEAK __typeof__(wrap_##name) wrap_##spelling __asm__(SYMBOL_##linkage(spelling))               \
        __attribute__((alias(SYMBOL_##linkage(name))));

#include "defined.h"
