#pragma once

#include <sys/syscall.h>

// As libc's syscall, which a program may replace with its own: emulators have one.
long system_call(long number, ...);

// From now on each fails with ENOSYS, without entering the kernel.
void system_calls_forbid(void);
