// Records in the order of their making, with a hash index. Only one thread adds to a table or looks
// things up, and nothing is freed, so any thread may follow the list at any moment.
#pragma once

#include "runtime/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

// The first member of each record.
typedef struct Entry {
    struct Entry *next, *next_in_bucket;
    uint32_t index, hash;
} Entry;

// A zeroed table is empty; table_bucket needs one that is not.
typedef struct {
    Entry **buckets;
    uint32_t capacity, size;
    Entry *first, *last;
} Table;

static inline uint32_t table_hash(uintptr_t a, uintptr_t b, uintptr_t c)
{
    return (a * 31 + b + (c << 20 | c >> 44)) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

// The first of the entries that may have this hash; follow `next_in_bucket`.
static inline Entry *table_bucket(const Table *table, uint32_t hash)
{
    return table->buckets[hash & (table->capacity - 1)];
}

// For a record that is complete. False when memory runs out.
bool table_add(Table *table, Arena *arena, Entry *entry, uint32_t hash);

// So many entries, from `first` on, may be read by another thread.
static inline uint32_t table_size(const Table *table)
{
    return __atomic_load_n(&table->size, __ATOMIC_ACQUIRE);
}

#define TABLE_FOR_EACH(Type, record, table, size)                                                  \
    for (Type *record = (Type *)(table)->first; record && record->entry.index < (size);            \
         record = (Type *)__atomic_load_n(&record->entry.next, __ATOMIC_ACQUIRE))
