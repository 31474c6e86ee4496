#include "profile/samples.h"

#include "profile/chunks.h"
#include "profile/internals.h"

// A thread may well spend this long in a path between two samples. A longer time was a wait.
enum { LONGEST_MISSED_NS = 10 * 1000 * 1000 };

static guint hash_sample(gconstpointer key)
{
    const Sample *sample = key;
    return hash_pair(sample->address, (uintptr_t)sample->path);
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
} Collection;

static void collect_missed(const Chunk *chunk, Collection *collection)
{
    const Format1Node *nodes = chunk->data;
    for (uint32_t i = 0; i < chunk->size / sizeof *nodes; i++)
        if (nodes[i].kind == NODE_FUNCTION && !nodes[i].samples &&
            nodes[i].self_ns < LONGEST_MISSED_NS)
            collection->missed_ns[chunk_path(chunk, i)->index] += nodes[i].self_ns;
}

static bool collect(const Chunk *chunk, void *data, G_GNUC_UNUSED GError **error)
{
    Collection *collection = data;
    if (chunk->kind == FORMAT_1_NODES) {
        collect_missed(chunk, collection);
        return true;
    }
    const Format1Sample *stored = chunk->data;
    for (size_t i = 0; i < chunk->size / sizeof *stored; i++) {
        Sample key = {
            .path = chunk_path(chunk, stored[i].node),
            .module = chunk_module(chunk, stored[i].module),
            .address = stored[i].address,
            .kind = stored[i].kind,
        };
        Sample *sample = g_hash_table_lookup(collection->distinct, &key);
        if (!sample) {
            sample = g_memdup2(&key, sizeof key);
            g_hash_table_add(collection->distinct, sample);
            g_ptr_array_add(collection->samples, sample);
        }
        sample->count += stored[i].count;
        sample->ns += stored[i].ns;
    }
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
// has none on most, so those that it has must stand for the rest, in its callers too.
static void make_up_for_missed(const Profile *profile, GPtrArray *samples,
                               const uint64_t *missed_ns)
{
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
        sums[function][SAMPLE_CALL].missed_ns += below_ns[i];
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
    Collection collection = {distinct, g_ptr_array_new_with_free_func(g_free), missed_ns};
    profile_visit_chunks(profile, CHUNK_BIT(FORMAT_1_NODES) | CHUNK_BIT(FORMAT_1_SAMPLES), collect,
                         &collection);
    make_up_for_missed(profile, collection.samples, missed_ns);
    g_ptr_array_sort(collection.samples, by_place);
    return collection.samples;
}
