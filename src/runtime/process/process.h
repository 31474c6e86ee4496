// The recording of the process as a whole: its settings, its start and its forks.
#pragma once

#include "runtime/record/clock.h"

#include <linux/limits.h>
#include <stdbool.h>
#include <sys/types.h>

struct process {
    pid_t pid; // 0 until recording has started
    bool has_constructed;
    struct moment start;
    uint64_t start_unix_ns;
    uint32_t flags;   // enum profile_process_flags
    uint32_t notices; // a bit for each enum notice
    char program[PATH_MAX];
};

extern struct process process;

// True in a static program's ifunc resolvers; see static_start.c.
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

// False in a child of vfork, which shares our memory and must leave it alone.
bool process_is_recorded(void);

// What the report should tell the user about this run.
enum notice {
    NOTICE_NO_TIMER,
    NOTICE_NO_LIGHT_MODE,
    NOTICE_CODE_PROTECTED,
    NOTICE_SANITIZED,
    NOTICE_COUNT
};
void process_notice(enum notice notice);
const char *process_notice_text(enum notice notice);

// Fills a buffer of PATH_MAX bytes; with "" if the path is too long or there is no current folder.
void process_absolute_path(char *absolute, const char *path);

// Prints a line on stderr, if that is still what it was at the start.
void process_say(bool only_to_terminal, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
