// The clock that times calls. Its ticks become nanoseconds only when a profile is written.
#pragma once

#include "runtime/base/system_call.h"

#include <stdint.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000, NS_PER_MS = 1000000 };

static inline uint64_t timespec_to_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

static inline uint64_t timeval_to_ns(struct timeval time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + time.tv_usec * 1000;
}

static inline struct timespec timespec_from_ns(uint64_t ns)
{
    return (struct timespec){ns / NS_PER_SECOND, ns % NS_PER_SECOND};
}

// Not through libc, where a sanitizer or faketime may stand in the way.
static inline uint64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    system_call(SYS_clock_gettime, clock, &now);
    return timespec_to_ns(now);
}

#ifdef __x86_64__

// Only for thresholds, where a factor of two does not matter.
#define NOMINAL_TICKS_PER_US UINT64_C(2500)

static inline uint64_t clock_ticks(void)
{
    return __builtin_ia32_rdtsc();
}

#else

#define NOMINAL_TICKS_PER_US UINT64_C(1000)

static inline uint64_t clock_ticks(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return timespec_to_ns(now);
}

#endif

// Both clocks, read together.
typedef struct {
    uint64_t ticks, ns;
} Moment;

// Losing the processor between the two readings would falsify the rate of the ticks, and with it
// every time in the profile. The return from a system call is where that is likeliest.
static inline Moment clock_now(void)
{
    enum { MOST_TRIES = 4, LONGEST_READING_US = 100 };
    Moment now = {clock_ticks(), 0};
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        uint64_t before = now.ticks;
        now.ns = clock_ns(CLOCK_MONOTONIC);
        now.ticks = clock_ticks();
        if (now.ticks - before < LONGEST_READING_US * NOMINAL_TICKS_PER_US)
            break;
    }
    return now;
}

// value * numerator / denominator, or 0 if that has no meaning.
static inline uint64_t scale(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    return denominator ? (unsigned __int128)value * numerator / denominator : 0;
}

// At the rate that the clock had between two moments.
static inline uint64_t ticks_to_ns(uint64_t ticks, Moment from, Moment to)
{
    return scale(ticks, to.ns - from.ns, to.ticks - from.ticks);
}

// Never below zero: a thread that moves to another core may see the clock step back a little.
static inline uint64_t elapsed(uint64_t start, uint64_t end)
{
    return end > start ? end - start : 0;
}
