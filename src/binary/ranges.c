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

static size_t count_starting_up_to(GArray *array, size_t stride, uint64_t address)
{
    size_t low = 0;
    for (size_t left = array->len; left > 0; left /= 2) {
        const Range *middle = (const Range *)(array->data + (low + left / 2) * stride);
        // Arithmetic, since a branch here cannot be predicted.
        low += (middle->start <= address) * (left - left / 2);
    }
    return low;
}

void *ranges_find(GArray *array, uint64_t address)
{
    size_t stride = g_array_get_element_size(array);
    size_t count = count_starting_up_to(array, stride, address);
    if (count == 0)
        return NULL;
    Range *found = (Range *)(array->data + (count - 1) * stride);
    if (count > 1 && ((Range *)((char *)found - stride))->start == found->start) {
        size_t before = found->start ? count_starting_up_to(array, stride, found->start - 1) : 0;
        found = (Range *)(array->data + before * stride);
    }
    return address - found->start < found->size ? found : NULL;
}
