#include "binary/ranges.h"

static int compare_starts(const void *left, const void *right)
{
    uint64_t a = ((const Range *)left)->start, b = ((const Range *)right)->start;
    return (a > b) - (a < b);
}

void ranges_sort(GArray *array)
{
    g_array_sort(array, compare_starts);
}

static Range *range_at(GArray *array, size_t index)
{
    return (Range *)(array->data + index * g_array_get_element_size(array));
}

static size_t count_starting_up_to(GArray *array, uint64_t address)
{
    size_t low = 0, high = array->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (range_at(array, middle)->start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void *ranges_find(GArray *array, uint64_t address)
{
    size_t count = count_starting_up_to(array, address);
    if (count == 0)
        return NULL;
    uint64_t start = range_at(array, count - 1)->start;
    Range *first = range_at(array, start ? count_starting_up_to(array, start - 1) : 0);
    return address - start < first->size ? first : NULL;
}
