#include "runtime/sources/sample/samples.h"

#include "runtime/base/hash.h"

enum { BUCKET_BITS = 13, MOST_PLACES = 1 << 18 };

static Sample **find(Samples *samples, const Sample *place)
{
    uint64_t hash = hash_number((uintptr_t)place->node ^ place->address, BUCKET_BITS);
    Sample **link = &samples->buckets[hash];
    while (*link && ((*link)->node != place->node || (*link)->address != place->address ||
                     (*link)->owner != place->owner || (*link)->kind != place->kind))
        link = &(*link)->next_in_bucket;
    return link;
}

void samples_add(Samples *samples, Arena *arena, const Sample *sample)
{
    if (!samples->buckets)
        samples->buckets = arena_allocate(arena, sizeof *samples->buckets << BUCKET_BITS);
    if (!samples->buckets)
        return;
    Sample place = *sample, **link = find(samples, &place);
    if (!*link && samples->size >= MOST_PLACES) {
        // The time still reaches its call path, but no longer its line.
        place.module = NULL;
        place.address = 0;
        link = find(samples, &place);
    }
    Sample *entry = *link;
    if (!entry) {
        entry = *link = arena_allocate(arena, sizeof *entry);
        if (!entry)
            return;
        *entry = place;
        entry->ns = 0;
        entry->next = samples->first;
        __atomic_store_n(&samples->first, entry, __ATOMIC_RELEASE);
        samples->size++;
    }
    // Recursion passes the same place many times.
    if (entry->serial != samples->serial) {
        entry->serial = samples->serial;
        entry->count++;
        entry->ns += sample->ns;
    }
}
