#include "profile/files.h"

#include "common/error.h"
#include "profile/chunks.h"
#include "profile/split.h"

typedef struct {
    GPtrArray *files;
    GHashTable *by_name;
    FileUse others;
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

static const char *name_of(const ProfileFile *record)
{
    return (const char *)(record + 1);
}

// Returns the chunk's records, or NULL if it is damaged.
static GPtrArray *list_records(const Chunk *chunk, GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    for (size_t at = 0; at < chunk->size;) {
        const ProfileFile *record = (const void *)((const char *)chunk->data + at);
        if (chunk->size - at <= sizeof *record) {
            error_set(error, "its list of files is cut short");
            return NULL;
        }
        at += sizeof *record;
        size_t size = record->name_size;
        if (size == 0 || size % 8 || size > chunk->size - at || name_of(record)[size - 1]) {
            error_set(error, "a file's name has no end");
            return NULL;
        }
        at += size;
        g_ptr_array_add(records, (void *)record);
    }
    return g_steal_pointer(&records);
}

static bool collect_files(const Chunk *chunk, void *data, GError **error)
{
    Collection *collection = data;
    g_autoptr(GPtrArray) records = list_records(chunk, error);
    if (!records)
        return false;
    FileUse all = {0};
    for (unsigned i = 0; i < records->len; i++)
        add_totals(&all.totals, records->pdata[i]);
    // As in the other views, time without a processor is no I/O. Each file loses its share of it.
    Split kept = {less(file_use_ns(&all), chunk->process->time.io_preempted_ns), file_use_ns(&all)};
    for (unsigned i = 0; i < records->len; i++) {
        const ProfileFile *record = records->pdata[i];
        ProfileFile use = *record;
        for (int operation = 0; operation < FILE_OPERATIONS; operation++)
            use.ns[operation] = split_take(&kept, record->ns[operation]);
        FileUse *file = record->flags & FILE_OTHERS ? &collection->others
                                                    : file_named(collection, name_of(record));
        add_totals(&file->totals, &use);
        file->processes++;
    }
    return true;
}

// The other descriptors are those of eventfd, timerfd, signalfd, inotify and the like.
static bool is_like_pipe(const char *name)
{
    static const char *const starts[] = {FILE_PIPES,   "(standard ", "(other descriptors)",
                                         "/dev/pts/",  "/dev/ptmx",  "/dev/tty",
                                         "/dev/input/"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(name, starts[i]))
            return true;
    return false;
}

static bool collect_pipes(const Chunk *chunk, void *data, GError **error)
{
    ProfileFile *by_process = data;
    g_autoptr(GPtrArray) records = list_records(chunk, error);
    for (unsigned i = 0; records && i < records->len; i++)
        if (is_like_pipe(name_of(records->pdata[i])))
            add_totals(&by_process[chunk->process->index], records->pdata[i]);
    return records;
}

GPtrArray *profile_read_files(Profile *profile)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Collection collection = {
        .files = g_ptr_array_new_with_free_func(file_use_free),
        .by_name = by_name,
        .others.totals.flags = FILE_OTHERS,
    };
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_FILES), collect_files, &collection);
    keep_slowest(&collection);
    if (file_use_calls(&collection.others)) {
        collection.others.name = g_strdup("(other files)");
        g_ptr_array_add(collection.files, g_memdup2(&collection.others, sizeof collection.others));
    }
    return collection.files;
}

ProfileFile *profile_read_pipes(Profile *profile)
{
    ProfileFile *by_process = g_new0(ProfileFile, profile->processes->len);
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_FILES), collect_pipes, by_process);
    return by_process;
}
