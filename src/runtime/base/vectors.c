#include "runtime/base/vectors.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

__thread VectorArea *vectors_spare_area;

#ifdef __x86_64__

#include <cpuid.h>

// x87, SSE, AVX and AVX-512. Their place in the save area is fixed by the architecture.
enum { COMPONENTS = 0xe7, HEADER_OFFSET = 512, HEADER_SIZE = 64 };

static bool has_xsave(void)
{
    // Asked once, since a virtual machine traps cpuid.
    static unsigned features;
    if (!features) {
        unsigned eax, ebx, ecx, edx;
        __cpuid(1, eax, ebx, ecx, edx);
        features = ecx | 1;
    }
    return features & bit_OSXSAVE;
}

static void call_saved_in(VectorArea *area, void (*function)(void *), void *argument)
{
    if (has_xsave()) {
        for (int i = 0; i < HEADER_SIZE / 8; i++)
            area->words[HEADER_OFFSET / 8 + i] = 0;
        __asm__ volatile("xsave64 %0" : "+m"(*area) : "a"(COMPONENTS), "d"(0) : "memory");
        function(argument);
        __asm__ volatile("xrstor64 %0" : : "m"(*area), "a"(COMPONENTS), "d"(0) : "memory");
    } else {
        __asm__ volatile("fxsave64 %0" : "=m"(*area) : : "memory");
        function(argument);
        __asm__ volatile("fxrstor64 %0" : : "m"(*area) : "memory");
    }
}

__attribute__((noinline)) static void call_saved_on_stack(void (*function)(void *), void *argument)
{
    VectorArea area;
    call_saved_in(&area, function, argument);
}

static void call_saved(void (*function)(void *), void *argument)
{
    VectorArea *area = __atomic_exchange_n(&vectors_spare_area, NULL, __ATOMIC_RELAXED);
    if (!area) {
        call_saved_on_stack(function, argument);
        return;
    }
    call_saved_in(area, function, argument);
    vectors_spare_area = area;
}

#else

// The portable hooks are ordinary calls, across which the compiler keeps nothing in them.
static void call_saved(void (*function)(void *), void *argument)
{
    function(argument);
}

#endif

void call_keeping_vectors(void (*function)(void *), void *argument)
{
    int saved_errno = errno;
    call_saved(function, argument);
    errno = saved_errno;
}
