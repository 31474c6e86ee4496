#include "runtime/sources/memory/blocks.h"

#include "runtime/base/interpose.h"
#include "runtime/base/spin_lock.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

enum {
    HASHES_PER_BUCKET = 8,
    // Threads keep back small changes of the heap's size, or they would fight for its cache line.
    MOST_KEPT_BACK = 64 << 10,
    PEAK_PER_KEPT_BACK = 512,
};

// It stays in its bucket for good, and is used again when its block has been freed.
typedef struct Entry {
    const void *block; // NULL while unused
    BlockSample sample;
    struct Entry *next;
} Entry;

uint8_t block_filter[BLOCK_FILTER_SIZE];
static Entry *buckets[BLOCK_FILTER_SIZE / HASHES_PER_BUCKET];

static _Alignas(64) int64_t heap_bytes;
static _Alignas(64) struct {
    int64_t bytes;
    uint64_t number;
} peak;
static __thread int64_t kept_back;

#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)

void blocks_flush(void)
{
    SHARED_ADD(heap_bytes, kept_back);
    kept_back = 0;
    int64_t bytes = LOAD(heap_bytes);
    if (bytes > LOAD(peak.bytes)) {
        STORE(peak.bytes, bytes);
        STORE(peak.number, LOAD(peak.number) + 1);
    }
}

// A new peak costs nothing: each holding notes what it had then just before it next changes.
static void change(Holding *holding, int64_t bytes)
{
    uint64_t number = LOAD(peak.number);
    if (LOAD(holding->peak_number) != number) {
        STORE(holding->bytes_at_peak, LOAD(holding->bytes));
        STORE(holding->peak_number, number);
    }
    SHARED_ADD(holding->bytes, bytes);
    kept_back += bytes;
    int64_t size = kept_back < 0 ? -kept_back : kept_back;
    if (__libc_single_threaded || size >= MOST_KEPT_BACK ||
        size >= LOAD(peak.bytes) / PEAK_PER_KEPT_BACK)
        blocks_flush();
}

uint64_t blocks_peak_bytes(void)
{
    return LOAD(peak.bytes);
}

uint64_t holding_at_peak(const Holding *holding)
{
    return holding->peak_number == LOAD(peak.number) ? holding->bytes_at_peak : holding->bytes;
}

static Entry **bucket_of(const void *block)
{
    return &buckets[block_hash(block) / HASHES_PER_BUCKET];
}

static Entry *claim_entry(const void *block, Arena *arena)
{
    Entry **bucket = bucket_of(block), *entry = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    for (; entry; entry = entry->next) {
        const void *none = NULL;
        if (!LOAD(entry->block) && __atomic_compare_exchange_n(&entry->block, &none, block, false,
                                                               __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
            return entry;
    }
    if ((entry = arena_allocate(arena, sizeof *entry))) {
        entry->block = block;
        while (!__atomic_compare_exchange_n(bucket, &entry->next, entry, false, __ATOMIC_RELEASE,
                                            __ATOMIC_RELAXED))
            ;
    }
    return entry;
}

void blocks_add(const void *block, BlockSample sample, Arena *arena)
{
    Entry *entry = claim_entry(block, arena);
    if (!entry)
        return;
    entry->sample = sample;
    SHARED_ADD(block_filter[block_hash(block)], 1);
    change(sample.holding, (int64_t)sample.weight);
}

BlockSample blocks_remove(const void *block)
{
    Entry *entry = __atomic_load_n(bucket_of(block), __ATOMIC_ACQUIRE);
    while (entry && LOAD(entry->block) != block)
        entry = entry->next;
    if (!entry || !block)
        return (BlockSample){0};
    BlockSample sample = entry->sample;
    __atomic_store_n(&entry->block, NULL, __ATOMIC_RELEASE);
    SHARED_ADD(block_filter[block_hash(block)], -1);
    change(sample.holding, -(int64_t)sample.weight);
    return sample;
}

// Dropping whole pages is far quicker than copying them to write zeros.
static void clear(void *table, size_t size)
{
    uintptr_t page_size = getauxval(AT_PAGESZ), begin = (uintptr_t)table, end = begin + size;
    uintptr_t first_page = (begin + page_size - 1) & -page_size, last_page = end & -page_size;
    if (system_call(SYS_madvise, first_page, last_page - first_page, MADV_DONTNEED) != 0)
        first_page = last_page;
    LIBC(memset)(table, 0, first_page - begin);
    LIBC(memset)((void *)last_page, 0, end - last_page);
}

void blocks_forget(void)
{
    clear(block_filter, sizeof block_filter);
    clear(buckets, sizeof buckets);
    heap_bytes = kept_back = peak.bytes = 0;
}
