// Waits that a program makes through libc's syscall, as std::future does.
#pragma once

#include <stdbool.h>

bool raw_call_may_wait(long number, const long *arguments);

// Makes such a call through `call`, which is libc's syscall.
long raw_call_wait(long (*call)(long, ...), long number, const long *arguments, void *here);
