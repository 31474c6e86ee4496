#include "profile/pair_map.h"

enum { FIRST_SIZE = 64 };

static void grow(PairMap *map)
{
    size_t size = MAX(2 * map->size, FIRST_SIZE);
    PairMap larger = {g_new0(PairEntry, size), size, map->count};
    for (size_t i = 0; i < map->size; i++) {
        const PairEntry *entry = &map->entries[i];
        if (entry->value)
            *pair_map_slot(&larger, entry->first, entry->second) = *entry;
    }
    g_free(map->entries);
    *map = larger;
}

void pair_map_add(PairMap *map, const void *first, uint64_t second, void *value)
{
    if (map->count >= map->size / 3 * 2)
        grow(map);
    *pair_map_slot(map, (uintptr_t)first, second) = (PairEntry){(uintptr_t)first, second, value};
    map->count++;
}

void pair_map_clear(PairMap *map, GDestroyNotify free_value)
{
    for (size_t i = 0; free_value && i < map->size; i++)
        if (map->entries[i].value)
            free_value(map->entries[i].value);
    g_free(map->entries);
    *map = (PairMap){0};
}
