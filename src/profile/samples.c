#include "profile/samples.h"

#include "profile/chunks.h"
#include "profile/internals.h"

static guint hash_sample(gconstpointer key)
{
    const struct sample *sample = key;
    return hash_pair(sample->address, (uintptr_t)sample->path);
}

static int compare_samples(const struct sample *one, const struct sample *other)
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
    return compare_samples(*(struct sample *const *)a, *(struct sample *const *)b);
}

struct collection {
    GHashTable *distinct;
    GPtrArray *samples;
};

static bool collect(const struct chunk *chunk, void *data, G_GNUC_UNUSED GError **error)
{
    struct collection *collection = data;
    const struct profile_sample *stored = chunk->data;
    for (size_t i = 0; i < chunk->size / sizeof *stored; i++) {
        struct sample key = {
            .path = chunk_path(chunk, stored[i].node),
            .module = chunk_module(chunk, stored[i].module),
            .address = stored[i].address,
            .kind = stored[i].kind,
        };
        struct sample *sample = g_hash_table_lookup(collection->distinct, &key);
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

GPtrArray *profile_read_samples(struct profile *profile)
{
    g_autoptr(GHashTable) distinct = g_hash_table_new(hash_sample, samples_equal);
    struct collection collection = {distinct, g_ptr_array_new_with_free_func(g_free)};
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_SAMPLES), collect, &collection);
    g_ptr_array_sort(collection.samples, by_place);
    return collection.samples;
}
