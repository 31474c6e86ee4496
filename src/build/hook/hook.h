// The library that prof-wrap preloads into every process of a build. It sends compilers to the
// driver (exec.c), has stale files look old to make (times.c), lets their recipes run again
// (recipes.c), and lets make be asked for its rules (replay.c). What to do is decided elsewhere.
//
// It runs in other people's processes, also between vfork and exec: so it uses libc alone, no heap
// and no lock, and leaves errno as the real function did.
#pragma once

#include <dlfcn.h>
#include <stdbool.h>

#include "build/variables.h"

// Defines the replacement for a function of libc, under a name that libc's headers do not redirect.
#define REPLACE(type, name, parameters)                                                            \
    __attribute__((visibility("default"))) type hook_##name parameters __asm__(#name);             \
    type hook_##name parameters

// The same for a replacement that calls REAL(name).
#define INTERPOSE(type, name, parameters)                                                          \
    static void *real_##name;                                                                      \
    REPLACE(type, name, parameters)

// The function that one replaces. Each file looks up at load those that follow a vfork, but
// another library's constructor may come first.
#define REAL(name) ((__typeof__(&hook_##name))find_real(&real_##name, #name))

static inline void *find_real(void **found, const char *name)
{
    if (!*found)
        *found = dlsym(RTLD_NEXT, name);
    return *found;
}

// One of our variables as it was when the process started; NULL if it was absent or empty.
const char *settings_get(const char *name);

// Whether this environment is that of a compiler that has been dealt with.
bool settings_inside_compiler(char *const *environment);

// Calls `use` with the environment, or with a copy to which what it lost of ours is added.
int settings_restore(char *const *environment, int (*use)(char *const *environment, void *data),
                     void *data);

// Makes this process, a build tool, record what it reads from $(shell); or replay that.
void replay_start(const char *session);
// The path of the recording: empty unless this is a build tool, and NULL while it reads a Makefile.
const char *replay_recording(void);

// These are called once, in this order, when the library is loaded.
void exec_start(char **argv, char **environment);
void times_start(void);
void recipes_start(int argc, char **argv);
