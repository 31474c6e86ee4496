// A hash table that grows as needed.
#include "runtime/sources/job/handles.h"

#include "runtime/base/arena.h"
#include "runtime/base/hash.h"
#include "runtime/base/spin_lock.h"

enum { FIRST_CAPACITY = 64 };

typedef struct {
    uint64_t key; // 0 if free
    ProfwrapHandle handle;
} Slot;

static Slot *slots;
static size_t capacity, used;
static SpinLock lock;

static size_t home_of(uint64_t key)
{
    return hash_number(key, 32) & (capacity - 1);
}

// The key's slot, or the free one where it belongs.
static Slot *slot_for(uint64_t key)
{
    size_t at = home_of(key);
    while (slots[at].key && slots[at].key != key)
        at = (at + 1) & (capacity - 1);
    return &slots[at];
}

static bool grow(void)
{
    size_t old_capacity = capacity, new_capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
    Slot *old = slots, *larger = pages_map(new_capacity * sizeof *slots);
    if (!larger)
        return false;
    slots = larger;
    capacity = new_capacity;
    for (size_t at = 0; at < old_capacity; at++)
        if (old[at].key)
            *slot_for(old[at].key) = old[at];
    if (old)
        pages_unmap(old, old_capacity * sizeof *slots);
    return true;
}

// Closes the gap by moving back the entries that had to skip this slot.
static void vacate(size_t gap)
{
    size_t mask = capacity - 1;
    for (size_t at = (gap + 1) & mask; slots[at].key; at = (at + 1) & mask) {
        if (((at - home_of(slots[at].key)) & mask) >= ((at - gap) & mask)) {
            slots[gap] = slots[at];
            gap = at;
        }
    }
    slots[gap].key = 0;
    used--;
}

static inline bool enter(void)
{
    return !profwrap_mpi.is_concurrent || spin_lock_take(&lock);
}

void handles_put(uint64_t key, const ProfwrapHandle *handle, struct MpiPlace *poster)
{
    if (!key || !enter())
        return;
    if (2 * used < capacity || grow()) {
        Slot *slot = slot_for(key);
        used += !slot->key;
        slot->key = key;
        slot->handle = *handle;
        slot->handle.poster = poster;
    }
    spin_lock_release(&lock);
}

void profwrap_mpi_remember(uint64_t key, const ProfwrapHandle *handle)
{
    handles_put(key, handle, handle->poster);
}

static bool look_up(uint64_t key, ProfwrapHandle *handle, bool remove)
{
    if (!used || !enter())
        return false;
    Slot *slot = slot_for(key);
    bool found = slot->key != 0;
    if (found)
        *handle = slot->handle;
    if (found && remove)
        vacate(slot - slots);
    spin_lock_release(&lock);
    return found;
}

bool profwrap_mpi_take(uint64_t key, ProfwrapHandle *handle)
{
    return look_up(key, handle, true);
}

bool profwrap_mpi_recall(uint64_t key, ProfwrapHandle *handle)
{
    return look_up(key, handle, false);
}
