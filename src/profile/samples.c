#include "profile/samples.h"

#include "profile/internals.h"
#include "profile/scan.h"
#include "profile/split.h"

// An exact time counts as a sample for each of these.
enum { SAMPLE_NS = 1000 * 1000 };

// A thread may well spend this long in a path between two samples. A longer time was a wait.
enum { LONGEST_MISSED_NS = 10 * 1000 * 1000 };

static guint hash_sample(gconstpointer key)
{
    const Sample *sample = key;
    return hash_pair(sample->address, (uintptr_t)sample->path);
}

static uint32_t index_of(const CallPath *path)
{
    return path ? path->index : 0;
}

static int compare_samples(const Sample *one, const Sample *other)
{
    if (one->module != other->module)
        return !one->module || (other->module && one->module->index < other->module->index) ? -1
                                                                                            : 1;
    if (one->address != other->address)
        return one->address < other->address ? -1 : 1;
    if (one->path != other->path)
        return one->path->index < other->path->index ? -1 : 1;
    if (one->callee != other->callee)
        return index_of(one->callee) < index_of(other->callee) ? -1 : 1;
    return (int)one->kind - (int)other->kind;
}

static gboolean samples_equal(gconstpointer a, gconstpointer b)
{
    return compare_samples(a, b) == 0;
}

static gint by_place(gconstpointer a, gconstpointer b)
{
    return compare_samples(*(Sample *const *)a, *(Sample *const *)b);
}

typedef struct {
    GHashTable *distinct;
    GPtrArray *samples;
    uint64_t *missed_ns; // by path: self time that the clock measured, but no sample fell in
    bool lacks_sites;    // format 1: only samples tell where a function made its calls
} Collection;

static void add_sample(Collection *collection, Sample part)
{
    if (!part.ns && !part.count)
        return;
    Sample *sample = g_hash_table_lookup(collection->distinct, &part);
    if (sample) {
        sample->count += part.count;
        sample->ns += part.ns;
        return;
    }
    sample = g_memdup2(&part, sizeof part);
    g_hash_table_add(collection->distinct, sample);
    g_ptr_array_add(collection->samples, sample);
}

typedef struct {
    uint64_t ns, count;
} Amount;

static void amount_add(Amount *sum, Amount part)
{
    sum->ns += part.ns;
    sum->count += part.count;
}

static void amount_subtract(Amount *sum, Amount part)
{
    sum->ns -= part.ns;
    sum->count -= part.count;
}

static bool is_running(const Charge *charge)
{
    FunctionKind kind = charge->path->function->kind;
    return kind != KIND_MPI && kind != KIND_IO && kind != KIND_WAIT && kind != KIND_IDLE;
}

// How a frame relates to the innermost one at or above it that is at a known instruction.
typedef struct {
    uint32_t addressed; // that frame, or 0
    uint32_t call;   // the frame that was called from it, on the way here; 0 if there is none yet
    uint32_t hooked; // the path node of the innermost frame that has one
    Amount beneath;  // the time of this stack and all that continue it
    Amount through;  // of a called frame: what its caller's instruction gets of that
} FrameTimes;

static bool is_call(const FileThread *thread, uint32_t stack)
{
    const ProfileStack *frame = &thread->stacks[stack];
    return !(frame->flags & STACK_PROFILER) &&
           (frame->node == PROFILE_NONE ||
            thread->nodes[node_target(thread, frame->node)].kind != NODE_REGION);
}

static void add_at_frame(const Chunk *chunk, Collection *collection, uint32_t frame, Sample sample)
{
    const ProfileStack *stack = &chunk_ledger(chunk)->recorded->stacks[frame];
    sample.module = frame ? chunk_module(chunk, stack->module) : NULL;
    sample.address = frame ? stack->address : 0;
    if (sample.module || sample.kind == SAMPLE_SELF)
        add_sample(collection, sample);
}

static void collect_charge(const Chunk *chunk, Collection *collection, const Charge *charge,
                           FrameTimes *frames)
{
    uint32_t index = charge->share->index, call = frames[index].call;
    const CallPath *innermost = chunk_stack_path(chunk, index);
    Sample sample = {.path = charge->path, .count = charge->share->samples, .ns = charge->ns};
    sample.callee = call ? placement_of_frame(chunk_ledger(chunk)->placement, call)
                    : charge->path == innermost ? NULL
                                                : charge->path;
    if (!is_running(charge)) {
        sample.path = innermost;
        sample.kind = SAMPLE_CALL;
        sample.count = MAX(sample.count, sample.ns / SAMPLE_NS);
    }
    amount_add(&frames[index].beneath, (Amount){sample.ns, sample.count});
    if (sample.kind == SAMPLE_CALL && call)
        return;
    amount_subtract(&frames[call].through, (Amount){sample.ns, sample.count});
    add_at_frame(chunk, collection, frames[index].addressed, sample);
}

// In a recursion, only the innermost frame of the function gets the time.
static void take_from_reentered(const Ledger *ledger, FrameTimes *frames, uint32_t index)
{
    const ProfileStack *stacks = ledger->recorded->stacks;
    uint32_t outer = placement_reentered_frame(ledger->placement, index), call = index;
    for (uint32_t i = index; outer && i != outer; i = stacks[i].parent)
        call = is_call(ledger->recorded, i) ? i : call;
    if (outer)
        amount_subtract(&frames[call].through, frames[index].beneath);
}

// A function that left by a tail call has no frame, but the site that it jumped from has its line.
static void collect_tail_call(const Chunk *chunk, Collection *collection, const FrameTimes *frames,
                              uint32_t index)
{
    const FileThread *thread = chunk_ledger(chunk)->recorded;
    const ProfileStack *frame = &thread->stacks[index];
    const ProfileNode *site = frame->node == PROFILE_NONE ? NULL : &thread->nodes[frame->node];
    if (site && site->target != frame->node && site->module != PROFILE_NONE &&
        site->parent > frames[frame->parent].hooked)
        add_sample(collection,
                   (Sample){chunk_path(chunk, site->parent), chunk_module(chunk, site->module),
                            site->address, SAMPLE_CALL, frames[index].through.count,
                            frames[index].through.ns, chunk_path(chunk, frame->node)});
}

static void collect_stacks(const Chunk *chunk, Collection *collection)
{
    const Ledger *ledger = chunk_ledger(chunk);
    const FileThread *thread = ledger->recorded;
    g_autofree FrameTimes *frames = g_new0(FrameTimes, thread->stack_count);
    for (uint32_t i = 1; i < thread->stack_count; i++) {
        const FrameTimes *parent = &frames[thread->stacks[i].parent];
        bool has_address = thread->stacks[i].address;
        uint32_t node = thread->stacks[i].node;
        frames[i].hooked = node == PROFILE_NONE ? parent->hooked : node_target(thread, node);
        frames[i].addressed = has_address ? i : parent->addressed;
        frames[i].call = has_address ? 0 : parent->call ?: is_call(thread, i) ? i : 0;
    }
    for (unsigned i = 0; i < ledger->charges->len; i++) {
        const Charge *charge = &g_array_index(ledger->charges, Charge, i);
        if (charge->path && charge->share->of_stack)
            collect_charge(chunk, collection, charge, frames);
    }
    for (uint32_t i = thread->stack_count; --i > 0;) {
        uint32_t parent = thread->stacks[i].parent;
        amount_add(&frames[parent].beneath, frames[i].beneath);
        take_from_reentered(ledger, frames, i);
        amount_add(&frames[i].through, frames[i].beneath);
        collect_tail_call(chunk, collection, frames, i);
        if (is_call(thread, i) && !frames[parent].call)
            add_at_frame(chunk, collection, frames[parent].addressed,
                         (Sample){.path = chunk_stack_path(chunk, parent),
                                  .kind = SAMPLE_CALL,
                                  .count = frames[i].through.count,
                                  .ns = frames[i].through.ns,
                                  .callee = placement_of_frame(ledger->placement, i)});
    }
}

// Where no stack accounts for time that the clock measured, the sites through which it was reached
// still tell on which lines of the callers it lies.
static void collect_sites(const Chunk *chunk, Collection *collection)
{
    const Ledger *ledger = chunk_ledger(chunk);
    const FileThread *thread = ledger->recorded;
    g_autofree uint64_t *own_ns = g_new0(uint64_t, thread->node_count);
    g_autofree Split *below = g_new0(Split, thread->node_count);
    for (unsigned i = 0; i < ledger->charges->len; i++) {
        const Charge *charge = &g_array_index(ledger->charges, Charge, i);
        if (!charge->path || charge->share->of_stack)
            continue;
        own_ns[charge->share->index] += charge->ns;
        if (charge->path->function->kind == KIND_FUNCTION && !charge->share->samples &&
            charge->ns < LONGEST_MISSED_NS)
            collection->missed_ns[charge->path->index] += charge->ns;
    }
    for (uint32_t i = thread->node_count; --i > 0;) {
        const ProfileNode *node = &thread->nodes[i];
        if (node->target == i)
            below[node->parent].amount += below[i].amount + own_ns[i];
        else
            below[node->parent].amount += own_ns[i];
        if (node->target != i && node_is_entrance(thread, i))
            below[node->target].weight += node->timed_ns ?: node->calls;
    }
    for (uint32_t i = 1; i < thread->node_count; i++) {
        const ProfileNode *node = &thread->nodes[i];
        if (node->target == i || !node_is_entrance(thread, i))
            continue;
        uint64_t ns = own_ns[i] + split_take(&below[node->target], node->timed_ns ?: node->calls);
        if (node->module != PROFILE_NONE)
            add_sample(collection, (Sample){chunk_path(chunk, node->parent),
                                            chunk_module(chunk, node->module), node->address,
                                            SAMPLE_CALL, ns / SAMPLE_NS, ns, chunk_path(chunk, i)});
    }
}

static bool collect(const Chunk *chunk, void *data, G_GNUC_UNUSED GError **error)
{
    Collection *collection = data;
    if (chunk->kind == CHUNK_NODES) {
        collect_stacks(chunk, collection);
        collect_sites(chunk, collection);
        return true;
    }
    if (chunk_ledger(chunk)->mapped->file->version != FORMAT_1_VERSION)
        return true;
    collection->lacks_sites = true;
    const Format1Sample *old = chunk->data;
    for (size_t i = 0; i < chunk->size / sizeof *old; i++)
        add_sample(collection,
                   (Sample){chunk_path(chunk, old[i].node), chunk_module(chunk, old[i].module),
                            old[i].address, old[i].kind, old[i].count, old[i].ns, NULL});
    return true;
}

// For one function and kind of sample.
typedef struct {
    uint64_t sampled_ns;
    uint64_t missed_ns;
} Sums;

// The function whose lines a path's samples lie on.
static uint32_t function_around(const CallPath *path)
{
    while (path->function->kind == KIND_REGION)
        path = path->parent;
    return path->function->index;
}

// Samples divide the time of their own path. A function that runs briefly on each of many paths
// has none on most, so those that it has must stand for the rest.
static void make_up_for_missed(const Profile *profile, const Collection *collection)
{
    const GPtrArray *samples = collection->samples;
    const uint64_t *missed_ns = collection->missed_ns;
    Sums(*sums)[SAMPLE_CALL + 1] = g_malloc0_n(profile->functions->len, sizeof *sums);
    for (unsigned i = 0; i < samples->len; i++) {
        const Sample *sample = samples->pdata[i];
        sums[function_around(sample->path)][sample->kind].sampled_ns += sample->ns;
    }
    g_autofree uint64_t *below_ns = g_new0(uint64_t, profile->paths->len);
    for (unsigned i = profile->paths->len; --i > 0;) {
        const CallPath *path = profile->paths->pdata[i];
        uint32_t function = path->function->index;
        uint64_t self_ns = sums[function][SAMPLE_SELF].sampled_ns ? missed_ns[i] : 0;
        sums[function][SAMPLE_SELF].missed_ns += self_ns;
        sums[function][SAMPLE_CALL].missed_ns += collection->lacks_sites ? below_ns[i] : 0;
        below_ns[path->parent->index] += below_ns[i] + self_ns;
    }
    for (unsigned i = 0; i < samples->len; i++) {
        Sample *sample = samples->pdata[i];
        Sums sum = sums[function_around(sample->path)][sample->kind];
        if (sum.sampled_ns)
            sample->ns += (unsigned __int128)sample->ns * sum.missed_ns / sum.sampled_ns;
    }
    g_free(sums);
}

GPtrArray *profile_read_samples(Profile *profile)
{
    g_autoptr(GHashTable) distinct = g_hash_table_new(hash_sample, samples_equal);
    g_autofree uint64_t *missed_ns = g_new0(uint64_t, profile->paths->len);
    Collection collection = {distinct, g_ptr_array_new_with_free_func(g_free), missed_ns, false};
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_NODES) | CHUNK_BIT(FORMAT_1_SAMPLES), collect,
                         &collection);
    make_up_for_missed(profile, &collection);
    g_ptr_array_sort(collection.samples, by_place);
    return collection.samples;
}
