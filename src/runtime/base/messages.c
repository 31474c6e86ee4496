#include "runtime/base/messages.h"

#include "format/profile_format.h"
#include "runtime/base/files.h"
#include "runtime/base/process.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static struct stat first_stderr;
static bool is_raised[NOTICE_COUNT];

void messages_start(void)
{
    file_status_of(STDERR_FILENO, &first_stderr);
}

void message_say(bool only_to_terminal, const char *format, ...)
{
    // A build may be reading what the program prints, and descriptor 2 may now be a data file.
    struct stat now;
    if (process.flags & PROCESS_DURING_BUILD || file_status_of(STDERR_FILENO, &now) != 0 ||
        now.st_dev != first_stderr.st_dev || now.st_ino != first_stderr.st_ino ||
        (only_to_terminal && !isatty(STDERR_FILENO)))
        return;
    static char line[PATH_MAX + 256] = "profwrap: ";
    size_t start = strlen("profwrap: ");
    va_list args;
    va_start(args, format);
    vsnprintf(line + start, sizeof line - start - 1, format, args);
    va_end(args);
    size_t length = strlen(line);
    line[length] = '\n';
    system_call(SYS_write, STDERR_FILENO, line, length + 1);
}

void notice_raise(Notice notice)
{
    is_raised[notice] = true;
}

const char *notice_text(Notice notice)
{
    static const char *const texts[NOTICE_COUNT] = {
        [NOTICE_NO_TIMER] = "The system gave no CPU timer (see ulimit -i), so the time of short "
                            "functions is shown in their callers.",
        [NOTICE_TICK_CLOCK] = "The system refused perf_event_open, so samples came at the "
                              "kernel's tick: fewer, and in step with a periodic program. Setting "
                              "kernel.perf_event_paranoid to 2 or less allows the better clock.",
        [NOTICE_NO_ROOM] = "Some hot functions kept their hooks, which slows them: they have no "
                           "unwind tables, or were assembled in a step of their own, or built by "
                           "release 0.1.",
        [NOTICE_CODE_PROTECTED] = "The system forbids changing running code, so hot functions "
                                  "kept their hooks, which slows them.",
        [NOTICE_SANITIZED] =
            "No samples are taken under ThreadSanitizer or Valgrind, so the time of short "
            "functions is shown in their callers.",
        [NOTICE_STEPPED_ASIDE] = "The program confined itself with seccomp, and recording stopped "
                                 "there. Turn its sandbox off to see the rest.",
        [NOTICE_OTHER_NAMESPACE] =
            "A library that was loaded by dlmopen is only sampled, as a whole. "
            "Load it with dlopen for its functions and counts.",
    };
    return is_raised[notice] ? texts[notice] : NULL;
}
