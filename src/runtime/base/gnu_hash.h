// The table in which the loader looks up a file's symbols by name: DT_GNU_HASH.
#pragma once

#include <link.h>
#include <stdint.h>

typedef struct {
    uint32_t bucket_count, first_symbol, filter_size, filter_shift;
    ElfW(Addr) filter[]; // followed by the buckets, and then the chains
} GnuHash;

static inline const uint32_t *gnu_hash_buckets(const GnuHash *table)
{
    return (const uint32_t *)(table->filter + table->filter_size);
}

// The index of the first symbol that may have this name, or 0. `table` may be NULL.
static inline uint32_t gnu_hash_first(const GnuHash *table, const char *name)
{
    uint32_t hash = 5381;
    for (; *name; name++)
        hash = hash * 33 + (uint8_t)*name;
    return table && table->bucket_count ? gnu_hash_buckets(table)[hash % table->bucket_count] : 0;
}

// The next in the same chain, or 0.
static inline uint32_t gnu_hash_next(const GnuHash *table, uint32_t index)
{
    const uint32_t *chains = gnu_hash_buckets(table) + table->bucket_count;
    return chains[index - table->first_symbol] & 1 ? 0 : index + 1;
}
