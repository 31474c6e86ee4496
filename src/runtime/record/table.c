#include "runtime/record/table.h"

enum { FIRST_CAPACITY = 64, GROWTH = 4 };

static void link_into_bucket(Table *table, Entry *entry)
{
    Entry **bucket = &table->buckets[entry->hash & (table->capacity - 1)];
    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

static bool grow(Table *table, Arena *arena)
{
    uint32_t capacity = table->capacity ? GROWTH * table->capacity : FIRST_CAPACITY;
    Entry **buckets = arena_allocate(arena, capacity * sizeof *buckets);
    if (!buckets)
        return false;
    table->buckets = buckets;
    table->capacity = capacity;
    for (Entry *entry = table->first; entry; entry = entry->next)
        link_into_bucket(table, entry);
    return true;
}

bool table_add(Table *table, Arena *arena, Entry *entry, uint32_t hash)
{
    if (2 * table->size >= table->capacity && !grow(table, arena))
        return false;
    entry->hash = hash;
    entry->index = table->size;
    link_into_bucket(table, entry);
    __atomic_store_n(table->last ? &table->last->next : &table->first, entry, __ATOMIC_RELEASE);
    table->last = entry;
    __atomic_store_n(&table->size, entry->index + 1, __ATOMIC_RELEASE);
    return true;
}
