// Blurs a picture again and again. It is slower than it need be: docs/guide.md shows why.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 3000, PASSES = 20 };

typedef float Row[SIDE];

void blur(Row *picture)
{
    Row *old = malloc(SIDE * sizeof(Row));
    if (!old)
        exit(1);
    memcpy(old, picture, SIDE * sizeof(Row));
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++)
            picture[y][x] = (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]) / 4;
    }
    free(old);
}

int main(void)
{
    static Row picture[SIDE];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++)
            picture[y][x] = (float)(1 + x % 7 + y % 5);
    }
    for (int pass = 0; pass < PASSES; pass++)
        blur(picture);
    printf("%.3f\n", picture[SIDE / 2][SIDE / 2]);
    return 0;
}
