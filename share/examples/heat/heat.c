// Heats one edge of a plate until its mean temperature reaches 12 degrees.
#include "plate.h"

#include <stdio.h>

void diffuse(const struct plate *from, struct plate *to)
{
    const double(*old)[SIDE] = from->degrees;
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            double around = old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1];
            to->degrees[y][x] = old[y][x] + conductivity(old[y][x]) * (around - 4 * old[y][x]);
        }
    }
}

int main(void)
{
    static struct plate plates[2];
    int steps = 0;
    for (; mean_temperature(&plates[steps % 2]) < 12; steps++) {
        heat_edge(&plates[steps % 2], 100);
        diffuse(&plates[steps % 2], &plates[1 - steps % 2]);
    }
    printf("%d steps\n", steps);
    return 0;
}
