// build: gcc -O2 -fopenmp
// finding: short-regions scale
#include "spin.h"

enum { ROWS = 2000, COLUMNS = 64 };
double table[ROWS][COLUMNS];

APART void scale(void)
{
#ifdef FIXED
#pragma omp parallel for num_threads(2)
#endif
    for (int row = 0; row < ROWS; row++)
#ifndef FIXED
#pragma omp parallel for num_threads(2)
#endif
        for (int column = 0; column < COLUMNS; column++)
            table[row][column] = table[row][column] / 2 + 1;
}

int main(void)
{
    for (int step = 0; step < 300; step++)
        scale();
}
