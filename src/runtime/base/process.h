// The recording of the process as a whole: its settings, its start and its forks.
#pragma once

#include "runtime/base/clock.h"

#include <linux/limits.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t pid; // 0 until recording has started
    bool has_constructed;
    // A seccomp filter was in force at the start. It may kill the process for an unusual call.
    bool has_inherited_seccomp;
    // The program has confined itself, and recording is over for good. system_call() now fails
    // without entering the kernel. Nor may the clock be read: strict seccomp forbids rdtsc.
    bool has_stepped_aside;
    Moment start;
    uint64_t start_unix_ns;
    uint32_t flags; // ProfileProcessFlags
    mode_t umask;   // at the start
    char program[PATH_MAX];
} Process;

extern Process process __attribute__((visibility("hidden")));

// True in a static program's ifunc resolvers, which run before libc has set it up.
static inline bool process_lacks_thread_storage(void)
{
#ifdef RUNTIME_STATIC
    return !process.has_constructed;
#else
    return false;
#endif
}

// Whether libc is ready for use.
bool process_can_start(void);

// Does nothing the second time.
void process_start(void);

// Sets has_stepped_aside.
void process_step_aside(void);

// False once it has stepped aside, and in a child of vfork, which shares our memory and must leave
// it alone. Leaves errno alone.
bool process_is_recorded(void);

// Fills a buffer of PATH_MAX bytes; with "" if the path is too long or there is no current folder.
void process_absolute_path(char *absolute, const char *path);

// An environment variable. NULL if it is unset or empty, and always in a set-user-ID program.
const char *process_setting(const char *name);
