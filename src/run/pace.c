#include "run/pace.h"

#include <glib.h>
#include <time.h>

enum { TRIALS = 8, STEPS = 250000 };

static uint64_t cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

// Each operation needs the result of the last, so only the clock rate decides how long they take.
static uint64_t time_chain(void)
{
    uint64_t start_ns = cpu_ns(), state = start_ns;
    for (unsigned i = 0; i < STEPS; i++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        __asm__ volatile("" : "+r"(state));
    }
    return cpu_ns() - start_ns;
}

// An interrupt can only add time, so the quickest trial counts.
uint64_t pace_measure_ns(void)
{
    uint64_t least_ns = UINT64_MAX;
    for (unsigned i = 0; i < TRIALS; i++) {
        uint64_t ns = time_chain();
        least_ns = MIN(least_ns, ns);
    }
    return least_ns;
}
