#include "profile/files.h"

#include "common/error.h"
#include "profile/chunks.h"

typedef struct {
    GPtrArray *files;
    GHashTable *by_name;
    FileUse others;
    ProfileFile *pipes; // by process; if set, nothing else is collected
} Collection;

uint64_t file_use_calls(const FileUse *file)
{
    const uint64_t *calls = file->totals.calls;
    return calls[FILE_READ] + calls[FILE_WRITE] + calls[FILE_OTHER];
}

uint64_t file_use_ns(const FileUse *file)
{
    const uint64_t *ns = file->totals.ns;
    return ns[FILE_READ] + ns[FILE_WRITE] + ns[FILE_OTHER];
}

static void file_use_free(void *file)
{
    g_free(((FileUse *)file)->name);
    g_free(file);
}

static void add_totals(ProfileFile *sum, const ProfileFile *part)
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
    uint64_t one = file_use_ns(*(FileUse *const *)a);
    uint64_t other = file_use_ns(*(FileUse *const *)b);
    return (one < other) - (one > other);
}

static void keep_slowest(Collection *collection)
{
    GPtrArray *files = collection->files;
    if (files->len <= FILES_KEPT)
        return;
    g_ptr_array_sort(files, slowest_first);
    for (unsigned i = FILES_KEPT; i < files->len; i++) {
        const FileUse *file = files->pdata[i];
        add_totals(&collection->others.totals, &file->totals);
        g_hash_table_remove(collection->by_name, file->name);
    }
    g_ptr_array_set_size(files, FILES_KEPT);
}

static FileUse *file_named(Collection *collection, const char *name)
{
    FileUse *file = g_hash_table_lookup(collection->by_name, name);
    if (file)
        return file;
    if (collection->files->len == 2 * FILES_KEPT)
        keep_slowest(collection);
    file = g_new0(FileUse, 1);
    file->name = g_strdup(name);
    g_ptr_array_add(collection->files, file);
    g_hash_table_insert(collection->by_name, file->name, file);
    return file;
}

static bool collect(const Chunk *chunk, void *data, GError **error)
{
    Collection *collection = data;
    for (size_t at = 0; at < chunk->size;) {
        const ProfileFile *record = (const void *)((const char *)chunk->data + at);
        if (chunk->size - at <= sizeof *record)
            return error_set(error, "its list of files is cut short");
        at += sizeof *record;
        const char *name = (const char *)chunk->data + at;
        size_t size = record->name_size;
        if (size == 0 || size % 8 || size > chunk->size - at || name[size - 1])
            return error_set(error, "a file's name has no end");
        at += size;
        if (collection->pipes &&
            (g_str_equal(name, FILE_PIPES) || g_str_has_prefix(name, "(standard ")))
            add_totals(&collection->pipes[chunk->process->index], record);
        if (collection->pipes)
            continue;
        FileUse *file =
            record->flags & FILE_OTHERS ? &collection->others : file_named(collection, name);
        add_totals(&file->totals, record);
        file->processes++;
    }
    return true;
}

GPtrArray *profile_read_files(Profile *profile)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Collection collection = {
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

ProfileFile *profile_read_pipes(Profile *profile)
{
    Collection collection = {.pipes = g_new0(ProfileFile, profile->processes->len)};
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_FILES), collect, &collection);
    return collection.pipes;
}
