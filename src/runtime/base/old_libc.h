// What the runtime does without, where glibc is older than 2.32.
#pragma once

#include <string.h>

#if __GLIBC_PREREQ(2, 32)
#include <sys/single_threaded.h>
#else
// There is no telling, so counters are always added to atomically.
static const char __libc_single_threaded = 0;
#define strerrordesc_np strerror
#endif
