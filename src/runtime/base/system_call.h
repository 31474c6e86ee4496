#pragma once

#include <sys/syscall.h>

// As libc's syscall, which a program may replace with its own: emulators have one. Fails with
// ENOSYS once the runtime has stepped aside.
long system_call(long number, ...);
