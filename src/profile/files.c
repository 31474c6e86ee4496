#include "profile/files.h"

#include "common/error.h"
#include "profile/chunks.h"

struct collection {
    GPtrArray *files;
    GHashTable *by_name;
    struct file_use others;
};

uint64_t file_use_calls(const struct file_use *file)
{
    const uint64_t *calls = file->totals.calls;
    return calls[FILE_READ] + calls[FILE_WRITE] + calls[FILE_OTHER];
}

uint64_t file_use_ns(const struct file_use *file)
{
    const uint64_t *ns = file->totals.ns;
    return ns[FILE_READ] + ns[FILE_WRITE] + ns[FILE_OTHER];
}

static void file_use_free(void *file)
{
    g_free(((struct file_use *)file)->name);
    g_free(file);
}

static void add_totals(struct profile_file *sum, const struct profile_file *part)
{
    for (int operation = 0; operation < FILE_OPERATIONS; operation++) {
        sum->calls[operation] += part->calls[operation];
        sum->ns[operation] += part->ns[operation];
    }
    sum->bytes_read += part->bytes_read;
    sum->bytes_written += part->bytes_written;
}

static gint slowest_first(gconstpointer a, gconstpointer b)
{
    uint64_t one = file_use_ns(*(struct file_use *const *)a);
    uint64_t other = file_use_ns(*(struct file_use *const *)b);
    return (one < other) - (one > other);
}

static void keep_slowest(struct collection *collection)
{
    GPtrArray *files = collection->files;
    if (files->len <= FILES_KEPT)
        return;
    g_ptr_array_sort(files, slowest_first);
    for (unsigned i = FILES_KEPT; i < files->len; i++) {
        const struct file_use *file = files->pdata[i];
        add_totals(&collection->others.totals, &file->totals);
        g_hash_table_remove(collection->by_name, file->name);
    }
    g_ptr_array_set_size(files, FILES_KEPT);
}

static struct file_use *file_named(struct collection *collection, const char *name)
{
    struct file_use *file = g_hash_table_lookup(collection->by_name, name);
    if (file)
        return file;
    if (collection->files->len == 2 * FILES_KEPT)
        keep_slowest(collection);
    file = g_new0(struct file_use, 1);
    file->name = g_strdup(name);
    g_ptr_array_add(collection->files, file);
    g_hash_table_insert(collection->by_name, file->name, file);
    return file;
}

static bool collect(const struct chunk *chunk, void *data, GError **error)
{
    struct collection *collection = data;
    for (size_t at = 0; at < chunk->size;) {
        const struct profile_file *record = (const void *)((const char *)chunk->data + at);
        if (chunk->size - at <= sizeof *record)
            return error_set(error, "its list of files is cut short");
        at += sizeof *record;
        const char *name = (const char *)chunk->data + at;
        size_t size = record->name_size;
        if (size == 0 || size % 8 || size > chunk->size - at || name[size - 1])
            return error_set(error, "a file's name has no end");
        at += size;
        struct file_use *file =
            record->flags & FILE_OTHERS ? &collection->others : file_named(collection, name);
        add_totals(&file->totals, record);
        file->processes++;
    }
    return true;
}

GPtrArray *profile_read_files(struct profile *profile)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    struct collection collection = {
        .files = g_ptr_array_new_with_free_func(file_use_free),
        .by_name = by_name,
        .others.totals.flags = FILE_OTHERS,
    };
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_FILES), collect, &collection);
    keep_slowest(&collection);
    if (file_use_calls(&collection.others)) {
        collection.others.name = g_strdup("(other files)");
        g_ptr_array_add(collection.files, g_memdup2(&collection.others, sizeof collection.others));
    }
    return collection.files;
}
