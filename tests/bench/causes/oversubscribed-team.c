// With more threads than processors, libgomp sleeps at each barrier.
// build: gcc -O2 -fopenmp
// finding: oversubscribed
#include "spin.h"

#include <omp.h>

int main(void)
{
    int processors = omp_get_num_procs();
#ifndef FIXED
    omp_set_num_threads(8 * processors);
#endif
    for (int step = 0; step < 6000; step++)
#pragma omp parallel for
        for (int i = 0; i < 32 * processors; i++)
            SPIN(2);
}
