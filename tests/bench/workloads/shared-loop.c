// OpenMP threads in the same short loop, which has a branch.
#include <stdio.h>

int main(void)
{
    unsigned long steps = 0;
#pragma omp parallel for schedule(static, 1000) reduction(+ : steps)
    for (unsigned long start = 1; start < 2000000; start++)
        for (unsigned long x = start; x != 1; steps++)
            x = x % 2 ? 3 * x + 1 : x / 2;
    printf("%lu\n", steps);
}
