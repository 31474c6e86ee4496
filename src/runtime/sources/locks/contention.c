#include "runtime/sources/locks/contention.h"

#include "runtime/base/output.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/code/walk.h"
#include "runtime/sources/events.h"

enum {
    LOCK_BITS = 13,
    MOST_PROBES = 16,
    MOST_RECORDS = 1 << 15, // of each kind in a thread
    WAITER_BITS = 14,
    // A site gets this many walks for each factor of e in its count, and one after a long wait.
    WALKS_PER_GROWTH = 16,
    USES_PER_WALK = 1024,
};
#define LONG_WAIT_TICKS (200 * NOMINAL_TICKS_PER_US)
#define WAITER_MASK ((UINT64_C(1) << WAITER_BITS) - 1)

struct WaitedLock {
    const void *address;
    ProfileLockKind kind;
    // In the low bits, how many wait now. Above them, the ends of all waits less their starts: one
    // atomic addition keeps both. `charged` is in the same high bits, which wrap around.
    uint64_t account, charged;
};

// The uses of a lock from one call through one stack.
typedef struct {
    Record record;
    const Stack *stack;
    ProfileLockUse use; // `ns` is in ticks
} LockUse;

typedef struct LockSite {
    Record record;
    LockUse *use; // that of the latest walk
    uint64_t count, next_walk;
} LockSite;

typedef struct {
    Table sites, uses;
    Arena arena;
} LockRecords;

static const char lock_records; // the key of its storage in each thread

uint16_t contention_waiters[1 << WAITER_HASH_BITS];
__thread ThreadLocks thread_locks;
static __thread bool is_busy;

// Only locks that were waited for. The last stands for those that found no room.
static WaitedLock locks[(1 << LOCK_BITS) + MOST_PROBES + 1];
static WaitedLock *const other_locks = &locks[(1 << LOCK_BITS) + MOST_PROBES];
static bool has_locks;

// With `is_new`, adds the lock if need be and says so. Otherwise the result may be NULL.
static WaitedLock *find_lock(const void *address, bool *is_new)
{
    WaitedLock *lock = &locks[hash_number((uintptr_t)address, LOCK_BITS)];
    for (int probe = 0; probe < MOST_PROBES; probe++, lock++) {
        const void *found = __atomic_load_n(&lock->address, __ATOMIC_RELAXED);
        if (!found && !is_new)
            return NULL;
        if (!found && __atomic_compare_exchange_n(&lock->address, &found, address, false,
                                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            *is_new = has_locks = true;
            return lock;
        }
        if (found == address)
            return lock;
    }
    return other_locks;
}

static void walk(void *here, LockRecords *records, LockSite *site, const WaitedLock *lock,
                 const void *taker, uint16_t flags)
{
    uint64_t gap = site->count / WALKS_PER_GROWTH;
    site->next_walk = site->count + 1 + (gap < USES_PER_WALK ? gap : USES_PER_WALK);
    const Stack *stack = event_stack(here);
    uint64_t key = key_with(site->record.key, (uintptr_t)stack);
    LockUse *use = records_find(&records->uses, key);
    if (!use && (!site->use || records->uses.size < MOST_RECORDS)) {
        FileAddress call = file_address(taker ? (uintptr_t)taker - 1 : 0);
        FileAddress variable = file_address((uintptr_t)lock->address);
        LockUse fresh = {.record.key = key,
                         .stack = stack,
                         .use = {.module = call.module,
                                 .address = call.address,
                                 .kind = lock->kind,
                                 .flags = flags,
                                 .lock_module = variable.module,
                                 .lock_address = variable.address}};
        use = records_add(&records->uses, &records->arena, &fresh, sizeof fresh);
    }
    site->use = use ? use : site->use;
}

// NULL, or a site that has a use.
static LockSite *find_site(const WaitedLock *lock, const void *taker, uint16_t flags, void *here)
{
    LockRecords *records = is_busy ? NULL : event_storage(&lock_records, sizeof *records);
    if (!records)
        return NULL;
    is_busy = true;
    uint64_t place = key_with((uintptr_t)taker, flags & LOCK_USE_HELD);
    LockSite fresh = {.record.key = key_with(place, (uintptr_t)lock)};
    LockSite *site = records_find(&records->sites, fresh.record.key);
    if (!site && records->sites.size >= MOST_RECORDS) {
        lock = other_locks;
        fresh.record.key = key_with(place, (uintptr_t)lock);
        site = records_find(&records->sites, fresh.record.key);
    }
    if (!site)
        site = records_add(&records->sites, &records->arena, &fresh, sizeof fresh);
    if (site && site->count++ >= site->next_walk)
        walk(here, records, site, lock, taker, flags);
    is_busy = false;
    return site && site->use ? site : NULL;
}

static void add_time(LockSite *site, uint64_t ticks)
{
    if (!site)
        return;
    site->use->use.count++;
    site->use->use.ns += ticks;
    if (ticks >= LONG_WAIT_TICKS)
        site->next_walk = 0;
}

static uint16_t *waiters_of(const void *lock)
{
    return &contention_waiters[hash_number((uintptr_t)lock, WAITER_HASH_BITS)];
}

LockWait contention_begin(const void *lock, ProfileLockKind kind, const void *return_address,
                          void *here)
{
    if (!thread_current() || process.has_stepped_aside)
        return (LockWait){0};
    bool is_first = false;
    LockWait wait = {lock, find_lock(lock, &is_first), .start = clock_ticks()};
    wait.lock->kind = kind;
    __atomic_add_fetch(&wait.lock->account, 1 - (wait.start << WAITER_BITS), __ATOMIC_RELAXED);
    __atomic_add_fetch(waiters_of(lock), 1, __ATOMIC_RELAXED);
    wait.site = find_site(wait.lock, return_address, is_first ? LOCK_USE_FIRST : 0, here);
    return wait;
}

void contention_end(const LockWait *wait)
{
    if (!wait->lock)
        return;
    uint64_t ticks = elapsed(wait->start, clock_ticks()), end = wait->start + ticks;
    __atomic_add_fetch(&wait->lock->account, (end << WAITER_BITS) - 1, __ATOMIC_RELAXED);
    __atomic_sub_fetch(waiters_of(wait->address), 1, __ATOMIC_RELAXED);
    thread_locks.waited_ticks += ticks;
    add_time(wait->site, ticks);
}

LockDebt contention_take_debt(const void *address)
{
    WaitedLock *lock =
        thread_current() && !process.has_stepped_aside ? find_lock(address, NULL) : NULL;
    uint64_t account = lock ? __atomic_load_n(&lock->account, __ATOMIC_RELAXED) : 0;
    uint64_t waiters = account & WAITER_MASK;
    if (!waiters)
        return (LockDebt){0};
    uint64_t waited = account - waiters + (waiters * clock_ticks() << WAITER_BITS);
    int64_t debt =
        (int64_t)(waited - __atomic_exchange_n(&lock->charged, waited, __ATOMIC_RELAXED));
    unsigned index = hash_number((uintptr_t)address, HELD_HASH_BITS);
    bool is_known = thread_locks.held[index].lock == address;
    return (LockDebt){lock, is_known ? thread_locks.held[index].return_address : NULL,
                      debt > 0 ? debt >> WAITER_BITS : 0};
}

void contention_charge(const LockDebt *debt, const void *return_address, void *here)
{
    LockSite *site = debt->lock ? find_site(debt->lock, debt->taker, LOCK_USE_HELD, here) : NULL;
    if (site && debt->taker && !site->use->use.count) {
        uintptr_t releaser = event_function((uintptr_t)return_address);
        if (releaser && releaser != walk_function_at((uintptr_t)debt->taker - 1))
            site->use->use.flags |= LOCK_USE_HANDED_ON;
    }
    add_time(site, debt->ticks);
}

static void forget_parent(void)
{
    if (!has_locks)
        return;
    has_locks = false;
    for (WaitedLock *lock = locks; lock <= other_locks; lock++) {
        if (lock->address)
            *waiters_of(lock->address) = 0;
        if (lock->address || lock == other_locks)
            *lock = (WaitedLock){0};
    }
}

static void write_uses(Output *output, const Thread *thread)
{
    const LockRecords *records = thread_find_data(thread, &lock_records);
    if (!records)
        return;
    output_begin_chunk(output, CHUNK_LOCKS, sizeof(ProfileLockUse));
    FOR_EACH_RECORD(LockUse, each, &records->uses)
    {
        ProfileLockUse use = each->use;
        use.stack = stack_number(each->stack);
        use.ns = output_ticks_to_ns(output, use.ns);
        output_write(output, &use, sizeof use);
    }
    output_end_chunk(output);
}

SOURCE(locks, .fork = forget_parent, .write_thread = write_uses);
