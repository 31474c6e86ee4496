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
