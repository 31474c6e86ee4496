// FNV-1a, for names.
#pragma once

#include <stdint.h>

#define HASH_START UINT64_C(14695981039346656037)

// Goes on from an earlier hash, or from HASH_START.
static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * UINT64_C(1099511628211);
    return hash;
}
