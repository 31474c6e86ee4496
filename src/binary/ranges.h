// Looks addresses up in an array whose elements each begin with a Range.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t start;
    uint64_t size;
} Range;

// Sorts by address; elements that start together keep their order.
void ranges_sort(GArray *array);

// Of the elements that start last at or before the address, the first, if it contains the address.
// Else NULL.
void *ranges_find(GArray *array, uint64_t address);
