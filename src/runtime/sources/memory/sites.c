#include "runtime/sources/memory/sites.h"

#include "format/memory_format.h"
#include "runtime/base/interpose.h"
#include "runtime/base/output.h"
#include "runtime/base/source.h"
#include "runtime/base/spin_lock.h"
#include "runtime/code/readable.h"
#include "runtime/code/registers.h"
#include "runtime/code/walk.h"

#include <sys/param.h>

enum {
    MOST_LIBRARY_FRAMES = 6,
    MOST_RECORDS = 1 << 16, // sites of a thread, and origins

    // A site's first blocks are all sampled, and then ever fewer: it gets this many samples for
    // each factor of e in its bytes, until only one block in BLOCKS_PER_SAMPLE is left.
    SAMPLES_PER_GROWTH = 512,
    BLOCKS_PER_SAMPLE = 64,
    // A sample stands for no more than this, or than that part of the peak, whichever is more.
    HEAVIEST_SAMPLE = 64 << 10,
    SAMPLES_PER_PEAK = 512,
    // Of a large holding no more blocks are needed, and each takes memory.
    SAMPLES_PER_HOLDING = 1024,

    // The same for walks, which cost fifty times as much. A thread with many sites walks less.
    WALKS_PER_GROWTH = 32,
    ALLOCATIONS_PER_WALK = 4096,
    WALKS_PER_THREAD_GAP = 16,
    // A block this large gets a walk of its own, unless the site has made very many.
    LARGE_BLOCK = 64 << 10,
    LARGE_WALKS_PER_GROWTH = 1024,
};

// A site as reached through one stack.
typedef struct Origin {
    Record record;
    const Site *site;
    const Stack *stack;
    FileAddress call;
    uint64_t count, bytes;
    Holding holding;
} Origin;

typedef struct {
    Table sites, origins;
    Arena arena;
    uint64_t walks, random;
} Heap;

static const char heaps; // the key of its storage in each thread

__thread const Table *thread_sites;
static __thread bool is_busy;

// By threads that are not recorded, or not yet.
static struct {
    uint64_t count, bytes;
    Holding holding;
    SpinLock lock; // of the arena
    Arena arena;
} unplaced;
static bool has_given_up;

// From a half to one and a half times the mean, so as not to fall into step with the program.
static uint64_t vary(Heap *heap, uint64_t mean)
{
    heap->random = heap->random * UINT64_C(6364136223846793005) + 1442695040888963407;
    return mean / 2 + (uint64_t)((unsigned __int128)heap->random * mean >> 64);
}

// The rules are tried on this frame, and then trusted for all that the call makes.
static void find_way_on(Site *site, Caller caller)
{
    LoadedFile file;
    UnwindRules rules;
    if (!loaded_file_at(site->address, &file))
        return;
    unwind_rules_find(&file, site->address, &rules);
    site->cfa_is_from_fp = rules.cfa_register == REGISTER_FP;
    site->saves_fp = rules.places[SAVED_FP] == PLACE_FROM_CFA;
    site->cfa_offset = rules.cfa_offset;
    site->return_offset = rules.offsets[SAVED_RETURN];
    site->fp_offset = rules.offsets[SAVED_FP];
    uintptr_t cfa = (site->cfa_is_from_fp ? caller.fp : caller.sp) + site->cfa_offset;
    if ((rules.cfa_register != REGISTER_SP && !site->cfa_is_from_fp) || rules.cfa_is_stored ||
        rules.places[SAVED_RETURN] != PLACE_FROM_CFA ||
        (!site->saves_fp && rules.places[SAVED_FP] != PLACE_UNCHANGED) ||
        !page_is_readable(cfa + site->return_offset) ||
        (site->saves_fp && !page_is_readable(cfa + site->fp_offset)))
        return;
    site_follow(site, &caller);
    site->leads_on = loaded_file_at(without_signature(caller.return_address), &file);
}

static uintptr_t past_tail_call(uintptr_t address)
{
    uintptr_t function = event_function(address + 1);
    return function && function != walk_function_at(address) ? function : address;
}

// NULL when memory runs out.
static Site *find_site(Heap *heap, Caller caller)
{
    // MPI_Init alone allocates at thousands of sites, which all lead back to the one call.
    const Thread *thread = thread_current();
    uint64_t key = thread && thread->owner->callee.kind == NODE_MPI ? 0 : caller.return_address;
    for (unsigned depth = 0;; depth++) {
        Site *site = records_find(&heap->sites, key);
        if (!site && heap->sites.size >= MOST_RECORDS && key) {
            key = 0;
            continue;
        }
        if (!site) {
            Site fresh = {.record.key = key};
            fresh.address = key ? without_signature(caller.return_address) - 1 : 0;
            if (key && file_address(fresh.address).module == PROFILE_NONE) {
                if (depth < MOST_LIBRARY_FRAMES)
                    find_way_on(&fresh, caller);
                fresh.address = 0;
            } else if (key) {
                fresh.address = past_tail_call(fresh.address);
            }
            site = records_add(&heap->sites, &heap->arena, &fresh, sizeof fresh);
        }
        if (!site || !site->leads_on)
            return site;
        site_follow(site, &caller);
        key = key_with(key, caller.return_address);
    }
}

static uint64_t site_bytes(const Site *site)
{
    return site->bytes_granted - site->bytes_left;
}

static void charge(Site *site)
{
    uint64_t bytes = site_bytes(site);
    site->origin->count += site->count - site->charged_count;
    site->origin->bytes += bytes - site->charged_bytes;
    site->charged_count = site->count;
    site->charged_bytes = bytes;
}

static void walk(Heap *heap, Site *site, const Caller *caller)
{
    const Stack *stack = event_stack((void *)caller->sp);
    Origin fresh = {.record.key = key_with((uintptr_t)site, (uintptr_t)stack), site, stack};
    Origin *origin = records_find(&heap->origins, fresh.record.key);
    if (!origin && (!site->origin || (stack && heap->origins.size < MOST_RECORDS))) {
        fresh.call = file_address(site->address);
        origin = records_add(&heap->origins, &heap->arena, &fresh, sizeof fresh);
    }
    site->origin = origin ? origin : site->origin;
    heap->walks++;
    uint64_t gap = MAX(site->count / WALKS_PER_GROWTH, heap->walks / WALKS_PER_THREAD_GAP);
    site->next_walk = site->count + 1 + vary(heap, MIN(gap, ALLOCATIONS_PER_WALK));
}

// The mean bytes from one sample to the next.
static uint64_t sample_interval(const Site *site)
{
    uint64_t bytes = site_bytes(site);
    uint64_t interval = MIN(bytes / SAMPLES_PER_GROWTH, bytes / site->count * BLOCKS_PER_SAMPLE);
    interval = MIN(interval, MAX(HEAVIEST_SAMPLE, blocks_peak_bytes() / SAMPLES_PER_PEAK));
    return MAX(MAX(interval, 2), (uint64_t)site->origin->holding.bytes / SAMPLES_PER_HOLDING);
}

// Sample points lie along the site's bytes. Moves past those that fall into a block, which was
// counted as if it took none of `bytes_left`, and returns the bytes that they stand for.
static uint64_t weigh(Heap *heap, Site *site, uint64_t size)
{
    uint64_t interval = sample_interval(site), weight = 0, left = site->bytes_left;
    if (size >= interval + interval / 2 && size >= left)
        return size;
    while (size >= left) {
        uint64_t gap = vary(heap, interval);
        left += gap;
        weight += gap;
    }
    site->bytes_granted += left - size - site->bytes_left;
    site->bytes_left = left - size;
    return weight;
}

static bool note(Heap *heap, const void *block, size_t size, const Caller *caller)
{
    Site *site = find_site(heap, *caller);
    if (!site)
        return false;
    bool is_large = size >= MAX(LARGE_BLOCK, site_bytes(site) / LARGE_WALKS_PER_GROWTH);
    bool is_due = is_large || site->count + 1 >= site->next_walk;
    // A block that is picked for its size says nothing of the ones before it.
    if (is_large && site->origin)
        charge(site);
    if (is_due)
        walk(heap, site, caller);
    if (!site->origin)
        return false;
    site->count++;
    site->bytes_granted += size;
    if (is_due)
        charge(site);
    uint64_t weight = weigh(heap, site, size);
    if (weight)
        blocks_add(block, (BlockSample){&site->origin->holding, weight}, &heap->arena);
    return true;
}

// They are sampled at even steps of their bytes, which double as those grow.
static void note_unplaced(const void *block, size_t size)
{
    SHARED_ADD(unplaced.count, 1);
    uint64_t before = __atomic_fetch_add(&unplaced.bytes, size, __ATOMIC_RELAXED);
    uint64_t interval = UINT64_C(1) << (63 - __builtin_clzll(before / SAMPLES_PER_GROWTH | 1));
    interval = MIN(interval, HEAVIEST_SAMPLE);
    if ((size >= interval || before % interval + size >= interval) &&
        spin_lock_take(&unplaced.lock)) {
        blocks_add(block, (BlockSample){&unplaced.holding, MAX(size, interval)}, &unplaced.arena);
        spin_lock_release(&unplaced.lock);
    }
}

void *sites_note(void *block, size_t size, const Caller *caller)
{
    if (!block || is_busy || has_given_up || interpose_is_resolving)
        return block;
    is_busy = true;
    thread_sites = NULL;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    Heap *heap = event_storage(&heaps, sizeof *heap);
    if (heap && note(heap, block, size, caller)) {
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        thread_sites = &heap->sites;
    } else {
        note_unplaced(block, size);
    }
    is_busy = false;
    return block;
}

void sites_restore(const void *block, BlockSample sample)
{
    Heap *heap = event_storage(&heaps, sizeof *heap);
    if (heap)
        blocks_add(block, sample, &heap->arena);
}

void sites_give_up(void)
{
    has_given_up = true;
}

static void end_thread(Thread *thread)
{
    (void)thread;
    thread_sites = NULL;
    blocks_flush();
}

static void forget_parent(void)
{
    thread_sites = NULL;
    unplaced = (typeof(unplaced)){0};
    blocks_forget();
}

static void write_origins(Output *output, const Thread *thread)
{
    const Heap *heap = thread_find_data(thread, &heaps);
    if (has_given_up)
        return;
    output_begin_chunk(output, CHUNK_ALLOCATIONS, sizeof(ProfileAllocations));
    ProfileAllocations others = {PROFILE_NONE,
                                 PROFILE_NONE,
                                 .count = unplaced.count,
                                 unplaced.bytes,
                                 holding_at_peak(&unplaced.holding),
                                 unplaced.holding.bytes};
    if (thread == threads_first())
        output_write(output, &others, sizeof others);
    FOR_EACH_RECORD(Origin, origin, heap ? &heap->origins : &(Table){0})
    {
        const Site *site = origin->site;
        bool is_latest = site->origin == origin;
        ProfileAllocations record = {
            .stack = stack_number(origin->stack),
            .module = origin->call.module,
            .address = origin->call.address,
            .flags = site->address ? 0 : ALLOCATIONS_SITE_UNKNOWN,
            .count = origin->count + (is_latest ? elapsed(site->charged_count, site->count) : 0),
            .bytes =
                origin->bytes + (is_latest ? elapsed(site->charged_bytes, site_bytes(site)) : 0),
            .bytes_at_peak = holding_at_peak(&origin->holding),
            .bytes_at_exit = origin->holding.bytes,
        };
        output_write(output, &record, sizeof record);
    }
    output_end_chunk(output);
}

SOURCE(memory, .thread_end = end_thread, .fork = forget_parent, .write_thread = write_origins);
