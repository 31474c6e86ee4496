// The steps start too short to be followed, and no other function keeps their pace.
// build: gcc -O2
// finding: growing-cost append
// gain: unknown
#include "spin.h"

enum { ITEMS = 40000 };

typedef struct Item {
    struct Item *next;
} Item;

Item items[ITEMS];

APART void append(Item *item)
{
#ifdef FIXED
    Item *last = item - 1;
#else
    Item *last = items;
#endif
    while (last->next)
        last = last->next;
    last->next = item;
}

int main(void)
{
    for (int i = 1; i < ITEMS; i++)
        append(&items[i]);
}
