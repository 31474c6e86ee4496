// Two threads with planted delays, in the pattern that the argument names. It prints what their own
// clocks say, as mpi-delays.c does. The cause is always `assemble`.
#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { STEPS = 60 };

static double useful[STEPS][2];

static inline __attribute__((always_inline)) void delay(int step, double seconds)
{
    double start = omp_get_wtime();
    while (omp_get_wtime() < start + seconds)
        for (volatile int i = 0; i < 1000; i++)
            ;
    useful[step][omp_get_thread_num()] += omp_get_wtime() - start;
}

static int takes_turns;

__attribute__((noinline)) void assemble(int step, double seconds)
{
    if (takes_turns) {
#pragma omp critical
        delay(step, seconds);
    } else {
        delay(step, seconds);
    }
}

__attribute__((noinline)) void solve(int step)
{
    delay(step, 4e-3);
}

int main(int argc, char **argv)
{
    const char *pattern = argv[argc - 1];
    takes_turns = strstr(pattern, "critical") != NULL;
    double start = omp_get_wtime(), all = 0, greatest = 0;
    for (int step = 0; step < STEPS; step++) {
        if (strstr(pattern, "serial"))
            assemble(step, 3e-3);
#pragma omp parallel num_threads(2)
        {
            int turn = strstr(pattern, "moving") ? step : 0;
            if (takes_turns) {
                assemble(step, 3e-3);
#pragma omp barrier
            } else if (!strstr(pattern, "serial")) {
                assemble(step, (omp_get_thread_num() + turn) % 2 ? 4e-3 : 1e-3);
            }
            solve(step);
        }
        all += useful[step][0] + useful[step][1];
        greatest += useful[step][useful[step][1] > useful[step][0]];
    }
    double capacity = 2 * (omp_get_wtime() - start);
    printf("%.3f %.3f %.3f %.3f\n", all / capacity, all / 2 / greatest, capacity - all, capacity);
}
