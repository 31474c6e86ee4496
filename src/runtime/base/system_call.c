#include "runtime/base/system_call.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 6, HIGHEST_ERROR = 4095 };

static bool is_forbidden;

void system_calls_forbid(void)
{
    is_forbidden = true;
}

// Returns an error as its negative.
static long enter_kernel(long number, const long *with)
{
#if defined __x86_64__
    register long r10 __asm__("r10") = with[3], r8 __asm__("r8") = with[4];
    register long r9 __asm__("r9") = with[5];
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(with[0]), "S"(with[1]), "d"(with[2]), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#elif defined __aarch64__
    register long x0 __asm__("x0") = with[0], x1 __asm__("x1") = with[1];
    register long x2 __asm__("x2") = with[2], x3 __asm__("x3") = with[3];
    register long x4 __asm__("x4") = with[4], x5 __asm__("x5") = with[5];
    register long x8 __asm__("x8") = number;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                     : "memory");
    return x0;
#else
    long result = syscall(number, with[0], with[1], with[2], with[3], with[4], with[5]);
    return result == -1 ? -errno : result;
#endif
}

long system_call(long number, ...)
{
    if (is_forbidden) {
        errno = ENOSYS;
        return -1;
    }
    long arguments[MOST_ARGUMENTS];
    va_list given;
    va_start(given, number);
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        arguments[i] = va_arg(given, long);
    va_end(given);
    long result = enter_kernel(number, arguments);
    if (result >= 0 || result < -HIGHEST_ERROR)
        return result;
    errno = -result;
    return -1;
}
