// A hash table from two words to a pointer. Each node of each file costs several lookups in large
// tables, and with the keys stored in line one is a single cache miss, where GLib's has three.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t first, second;
    void *value; // NULL in a free slot
} PairEntry;

// Starts zeroed.
typedef struct {
    PairEntry *entries;
    size_t size, count; // the size is 0 or a power of two
} PairMap;

static inline guint hash_pair(uint64_t first, uint64_t second)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = first * odd + second;
    return (guint)((mixed ^ mixed >> 32) * odd >> 32);
}

// The entry with this key, or else the free one where it belongs. The size must not be 0.
static inline PairEntry *pair_map_slot(const PairMap *map, uint64_t first, uint64_t second)
{
    for (size_t i = hash_pair(first, second);; i++) {
        PairEntry *entry = &map->entries[i & (map->size - 1)];
        if (!entry->value || (entry->first == first && entry->second == second))
            return entry;
    }
}

// NULL if the key is not there.
static inline void *pair_map_find(const PairMap *map, const void *first, uint64_t second)
{
    return map->size ? pair_map_slot(map, (uintptr_t)first, second)->value : NULL;
}

// The key must be new, and the value not NULL.
void pair_map_add(PairMap *map, const void *first, uint64_t second, void *value);

// `free_value` may be NULL.
void pair_map_clear(PairMap *map, GDestroyNotify free_value);
