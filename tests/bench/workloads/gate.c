// usage: gate STEPS SLEEP-MICROSECONDS
// Computes for about a microsecond a step, then sleeps.
#include <stdlib.h>
#include <unistd.h>

__attribute__((noinline)) static unsigned long compute(long steps)
{
    unsigned long state = 1;
    for (long i = 0; i < steps * 1000; i++) {
        state = state * state + 1;
        __asm__ volatile("" : "+r"(state));
    }
    return state;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    unsigned long state = compute(strtol(argv[1], NULL, 10));
    usleep(strtol(argv[2], NULL, 10));
    return state == 0;
}
