// build: clang++ -O2 -fopenmp
// finding: omp-serial sort_particles
#include "spin.h"

APART void push()
{
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 20; i++)
        SPIN(200)
}

APART void sort_particles()
{
#ifdef FIXED
#pragma omp parallel for num_threads(2)
#endif
    for (int i = 0; i < 20; i++)
        SPIN(250)
}

int main()
{
    for (int step = 0; step < 200; step++) {
        push();
        sort_particles();
    }
}
