#include "analysis/mpi/sizes.h"

#include "profile/chunks.h"

// `by_path` has an array of SIZE_CLASSES for each path that has messages.
static bool read_sizes(const Chunk *chunk, void *by_path, G_GNUC_UNUSED GError **error)
{
    size_t count;
    const ProfileMpiSizes *records = chunk_records(chunk, sizeof *records, &count);
    for (const ProfileMpiSizes *record = records; record < records + count; record++) {
        const CallPath *path = chunk_path(chunk, record->node);
        if (!path || !record->messages || record->size_class >= SIZE_CLASSES)
            continue;
        MessageSizes **classes = (MessageSizes **)by_path + path->index;
        *classes = *classes ? *classes : g_new0(MessageSizes, SIZE_CLASSES);
        (*classes)[record->size_class].messages += record->messages;
        (*classes)[record->size_class].bytes += record->bytes;
    }
    return true;
}

GArray *message_sizes_find(Profile *profile)
{
    g_autofree MessageSizes **by_path = g_new0(MessageSizes *, profile->paths->len);
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_MPI_SIZES), read_sizes, by_path);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(MessageSizes));
    for (unsigned i = 0; i < profile->paths->len; i++) {
        for (unsigned size = 0; by_path[i] && size < SIZE_CLASSES; size++) {
            MessageSizes sizes = by_path[i][size];
            sizes.path = profile->paths->pdata[i];
            sizes.least_bytes = UINT64_C(1) << size >> 1;
            sizes.most_bytes = size == SIZE_CLASSES - 1 ? INT64_MAX : (UINT64_C(1) << size) - 1;
            if (sizes.messages)
                g_array_append_val(all, sizes);
        }
        g_free(by_path[i]);
    }
    return all;
}
