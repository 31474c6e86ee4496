#include "plate.h"

#include <math.h>

double conductivity(double degrees)
{
    return 0.1 + 0.1 * exp(-degrees / 500);
}

void heat_edge(struct plate *plate, double degrees)
{
    for (int x = 0; x < SIDE; x++)
        plate->degrees[0][x] = degrees;
}

double mean_temperature(const struct plate *plate)
{
    double sum = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++)
            sum += plate->degrees[y][x];
    }
    return sum / (SIDE * SIDE);
}
