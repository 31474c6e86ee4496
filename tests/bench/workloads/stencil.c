// Numerical C: conjugate gradients on a grid, with long calls and one short call per row.
#include <stdio.h>

#define REAL_CALL __attribute__((noinline))

enum { SIDE = 400, CELLS = SIDE * SIDE };

static double solution[CELLS], residual[CELLS], direction[CELLS], product[CELLS];

REAL_CALL static void apply_row(int row)
{
    for (int i = row * SIDE + 1; i < (row + 1) * SIDE - 1; i++)
        product[i] = 4 * direction[i] - direction[i - 1] - direction[i + 1] - direction[i - SIDE] -
                     direction[i + SIDE];
}

REAL_CALL static double dot(const double *x, const double *y)
{
    double sum = 0;
    for (int i = 0; i < CELLS; i++)
        sum += x[i] * y[i];
    return sum;
}

REAL_CALL static void combine(double *result, const double *x, double factor, const double *y)
{
    for (int i = 0; i < CELLS; i++)
        result[i] = x[i] + factor * y[i];
}

int main(void)
{
    residual[CELLS / 2 + SIDE / 2] = direction[CELLS / 2 + SIDE / 2] = 1;
    double norm = 1;
    for (int step = 0; step < 1000; step++) {
        for (int row = 1; row < SIDE - 1; row++)
            apply_row(row);
        double length = norm / dot(direction, product), last_norm = norm;
        combine(solution, solution, length, direction);
        combine(residual, residual, -length, product);
        norm = dot(residual, residual);
        combine(direction, residual, norm / last_norm, direction);
    }
    printf("%.6f\n", solution[CELLS / 2 + SIDE / 2]);
    return 0;
}
