// Divides a whole number by weights, so that the parts add up to it exactly.
#pragma once

#include <stdint.h>

// What is still to be handed out, and the sum of the weights that have yet to take their part.
typedef struct {
    uint64_t amount;
    uint64_t weight;
} Split;

// `amount` * `part` / `whole` to the nearest number, but at most `amount`.
static inline uint64_t proportion(uint64_t amount, uint64_t part, uint64_t whole)
{
    if (part == 0 || amount == 0)
        return 0;
    return part >= whole ? amount
                         : (uint64_t)(((unsigned __int128)amount * part + whole / 2) / whole);
}

static inline uint64_t split_take(Split *split, uint64_t weight)
{
    uint64_t part = proportion(split->amount, weight, split->weight);
    split->amount -= part;
    split->weight -= weight;
    return part;
}

// `from` - `taken`, but at least 0.
static inline uint64_t less(uint64_t from, uint64_t taken)
{
    return from > taken ? from - taken : 0;
}

// The nearest whole number that fits. A damaged file can give any figure, and C leaves the cast of
// one that does not fit undefined.
static inline uint64_t nearest_whole(double value)
{
    return value >= 0x1p64 ? UINT64_MAX : value > 0 ? (uint64_t)(value + 0.5) : 0;
}
