#include "binary/ranges.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static Range *range_at(const GArray *array, size_t stride, size_t index)
{
    return (Range *)(array->data + index * stride);
}

// A stable sort by one digit of the address. `spare` has room for a copy of the array.
static void sort_by_digit(GArray *array, size_t stride, unsigned shift, char *spare)
{
    size_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < array->len; i++)
        next[(range_at(array, stride, i)->start >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < array->len; i++) {
        const Range *range = range_at(array, stride, i);
        memcpy(spare + stride * next[(range->start >> shift) % DIGITS]++, range, stride);
    }
    memcpy(array->data, spare, array->len * stride);
}

// A file's addresses differ in few digits, so this is several times faster than g_array_sort().
void ranges_sort(GArray *array)
{
    size_t stride = g_array_get_element_size(array);
    uint64_t differing = 0;
    for (size_t i = 1; i < array->len; i++)
        differing |= range_at(array, stride, i)->start ^ range_at(array, stride, 0)->start;
    g_autofree char *spare = g_malloc_n(array->len, stride);
    for (unsigned shift = 0; shift < 64 && differing >> shift; shift += DIGIT_BITS)
        sort_by_digit(array, stride, shift, spare);
}

static size_t count_starting_up_to(GArray *array, size_t stride, uint64_t address)
{
    size_t low = 0;
    for (size_t left = array->len; left > 0; left /= 2) {
        const Range *middle = range_at(array, stride, low + left / 2);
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
    Range *found = range_at(array, stride, count - 1);
    if (count > 1 && range_at(array, stride, count - 2)->start == found->start) {
        size_t before = found->start ? count_starting_up_to(array, stride, found->start - 1) : 0;
        found = range_at(array, stride, before);
    }
    return address - found->start < found->size ? found : NULL;
}
