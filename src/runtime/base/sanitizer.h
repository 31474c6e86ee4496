// ThreadSanitizer sees our calls of libc's string functions but not our locks, so it would report
// races that are none. Its functions are NULL in a program without it.
#pragma once

#include <stdbool.h>

#define IF_SANITIZED __attribute__((weak, visibility("default")))
IF_SANITIZED void AnnotateIgnoreWritesBegin(const char *file, int line);
IF_SANITIZED void AnnotateIgnoreWritesEnd(const char *file, int line);
IF_SANITIZED void __tsan_init(void);
IF_SANITIZED void __sanitizer_set_report_path(const char *path); // every sanitizer has it

static inline bool sanitizer_watches_threads(void)
{
    return __tsan_init;
}

static inline bool sanitizer_starts_threads(void)
{
    return __sanitizer_set_report_path;
}

// From here to sanitizer_look_again, it ignores this thread's reads and writes alike.
static inline void sanitizer_look_away(void)
{
    if (sanitizer_watches_threads())
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
}

static inline void sanitizer_look_again(void)
{
    if (sanitizer_watches_threads())
        AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}
