#include "runtime/sources/timeline/slices.h"

// About the time between two samples.
#define FIRST_SLICE_NS (UINT64_C(1) << 20)

uint64_t slices_length_ns(const Slices *slices)
{
    return FIRST_SLICE_NS << slices->doublings;
}

// Knuth's linear congruential generator, of which the high bits are good.
static uint64_t random_below(uint64_t *state, uint64_t bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint64_t)((unsigned __int128)*state * bound >> 64);
}

static void add_to_slice(Slices *slices, unsigned slice, SliceEntry time)
{
    SliceEntry *entries = slices->entries[slice], *smallest = entries;
    for (SliceEntry *entry = entries; entry < entries + slices->used[slice]; entry++) {
        if (entry->index == time.index && entry->flags == time.flags) {
            entry->ns += time.ns;
            return;
        }
        if (entry->ns < smallest->ns)
            smallest = entry;
    }
    if (slices->used[slice] < SLICE_ENTRIES) {
        entries[slices->used[slice]] = time;
        __atomic_store_n(&slices->used[slice], slices->used[slice] + 1, __ATOMIC_RELEASE);
        return;
    }
    uint64_t both_ns = smallest->ns + time.ns;
    if (random_below(&slices->random, both_ns) < time.ns)
        *smallest = time;
    smallest->ns = both_ns;
}

static void merge_neighbours(Slices *slices)
{
    for (unsigned slice = 1; slice < AXIS_SLICES; slice++) {
        for (unsigned i = 0; i < slices->used[slice]; i++)
            add_to_slice(slices, slice / 2, slices->entries[slice][i]);
        slices->used[slice] = 0;
    }
    slices->doublings++;
}

void slices_add(Slices *slices, SliceEntry time, uint64_t end_ns)
{
    while (end_ns / AXIS_SLICES >= slices_length_ns(slices))
        merge_neighbours(slices);
    uint64_t length_ns = slices_length_ns(slices);
    for (uint64_t at_ns = end_ns > time.ns ? end_ns - time.ns : 0; at_ns < end_ns;
         at_ns += time.ns) {
        uint64_t room_ns = length_ns - at_ns % length_ns;
        time.ns = end_ns - at_ns < room_ns ? end_ns - at_ns : room_ns;
        add_to_slice(slices, at_ns / length_ns, time);
    }
}

void slices_visit(const Slices *slices, void (*visit)(ProfileSlicePart part, void *data),
                  void *data)
{
    uint64_t unit_ns = slices_length_ns(slices) / SLICE_UNITS, random = 0;
    for (unsigned slice = 0; slice < AXIS_SLICES; slice++) {
        unsigned used = __atomic_load_n(&slices->used[slice], __ATOMIC_ACQUIRE);
        uint64_t carried_ns = random_below(&random, unit_ns);
        for (unsigned i = 0; i < used; i++) {
            SliceEntry entry = slices->entries[slice][i];
            uint64_t units = (carried_ns + entry.ns) / unit_ns;
            carried_ns = (carried_ns + entry.ns) % unit_ns;
            if (units)
                visit((ProfileSlicePart){entry.index, slice, entry.flags,
                                         units < UINT16_MAX ? units : UINT16_MAX},
                      data);
        }
    }
}
