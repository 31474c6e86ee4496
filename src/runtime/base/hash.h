// Hashes for the runtime's tables.
#pragma once

#include <stdint.h>

#define HASH_START UINT64_C(14695981039346656037)

// FNV-1a. Goes on from an earlier hash, or from HASH_START.
static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * UINT64_C(1099511628211);
    return hash;
}

// Fibonacci hashing, to a result of 1 to 64 bits.
static inline uint64_t hash_number(uint64_t number, unsigned bits)
{
    return number * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}
