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

// A client request to Valgrind. On a real processor the rotations cancel out, and it gives 0.
static inline long valgrind_request(long number, long argument)
{
    volatile long request[6] = {number, argument};
    long answer = 0;
#if defined __x86_64__
    __asm__ volatile(
        "rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx"
        : "+d"(answer)
        : "a"(request)
        : "cc", "memory");
#elif defined __aarch64__
    __asm__ volatile("mov x3, 0; mov x4, %1; ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, "
                     "#51; ror x12, x12, #61; orr x10, x10, x10; mov %0, x3"
                     : "=r"(answer)
                     : "r"(request)
                     : "x3", "x4", "cc", "memory");
#else
    (void)request;
#endif
    return answer;
}

static inline bool valgrind_is_running(void)
{
    return valgrind_request(0x1001, 0);
}

// Stops the reporting of this thread's errors (1), or lets it go on (-1).
static inline void valgrind_change_silence(long change)
{
    valgrind_request(0x1801, change);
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
