#include "build/manifest.h"

#include <unistd.h>

#include "build/identity.h"
#include "common/files.h"

// Then come entries, each followed by its path and its origin, with a zero byte each.
static const char magic[] = "profwrap manifest 2\n";

typedef struct {
    ManifestEntry entry;
    char path[];
} Record;

struct Manifest {
    char *file;
    GHashTable *records; // by path
    bool changed;
};

const char *manifest_origin(const ManifestEntry *found)
{
    const char *path = ((const Record *)found)->path;
    return path + strlen(path) + 1;
}

static size_t record_size(const char *path, const char *origin)
{
    return sizeof(Record) + strlen(path) + strlen(origin) + 2;
}

static void insert(Manifest *manifest, const char *path, const void *entry, const char *origin)
{
    Record *record = g_malloc(record_size(path, origin));
    memcpy(&record->entry, entry, sizeof record->entry);
    stpcpy(stpcpy(record->path, path) + 1, origin);
    g_hash_table_replace(manifest->records, record->path, record);
}

int64_t manifest_time(const Manifest *manifest)
{
    struct stat status;
    return manifest->file && stat(manifest->file, &status) == 0 ? file_time(&status) : 0;
}

Manifest *manifest_load(const char *root)
{
    Manifest *manifest = g_new0(Manifest, 1);
    manifest->records = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    manifest->file = root ? files_cache_entry("builds", root) : NULL;
    g_autofree char *bytes = NULL;
    size_t size;
    if (!manifest->file || !g_file_get_contents(manifest->file, &bytes, &size, NULL) ||
        !g_str_has_prefix(bytes, magic))
        return manifest;
    for (size_t at = strlen(magic); at + sizeof(ManifestEntry) < size;) {
        const char *path = bytes + at + sizeof(ManifestEntry);
        const char *origin = MIN(path + strlen(path) + 1, bytes + size);
        insert(manifest, path, bytes + at, origin);
        at += record_size(path, origin);
    }
    return manifest;
}

#define EACH_RECORD(record, manifest)                                                              \
    GHashTableIter iterator;                                                                       \
    g_hash_table_iter_init(&iterator, (manifest)->records);                                        \
    for (Record * record; g_hash_table_iter_next(&iterator, NULL, (void **)&record);)

void manifest_save(Manifest *manifest)
{
    if (!manifest->file || !manifest->changed)
        return;
    g_autoptr(GString) bytes = g_string_new(magic);
    EACH_RECORD(record, manifest)
    {
        if (access(record->path, F_OK) == 0)
            g_string_append_len(bytes, (char *)record,
                                record_size(record->path, manifest_origin(&record->entry)));
    }
    files_write_private(manifest->file, bytes->str, bytes->len, NULL);
}

void manifest_free(Manifest *manifest)
{
    g_hash_table_unref(manifest->records);
    g_free(manifest->file);
    g_free(manifest);
}

const ManifestEntry *manifest_find(const Manifest *manifest, const char *path)
{
    const Record *record = g_hash_table_lookup(manifest->records, path);
    return record ? &record->entry : NULL;
}

void manifest_set(Manifest *manifest, const char *path, ManifestEntry entry, const char *origin)
{
    const ManifestEntry *old = manifest_find(manifest, path);
    if (old && memcmp(old, &entry, sizeof entry) == 0)
        return;
    if (!origin)
        origin = old && old->identity == entry.identity ? manifest_origin(old) : "";
    insert(manifest, path, &entry, origin);
    manifest->changed = true;
}

GArray *manifest_settled(const Manifest *manifest, uint32_t wanted)
{
    GArray *identities = g_array_new(false, false, sizeof(uint64_t));
    EACH_RECORD(record, manifest)
    {
        if (record->entry.wanted == wanted && record->entry.standing == STANDING_SETTLED)
            g_array_append_val(identities, record->entry.identity);
    }
    g_array_sort(identities, identity_compare);
    return identities;
}

GPtrArray *manifest_instrumented(const Manifest *manifest)
{
    GPtrArray *paths = g_ptr_array_new();
    EACH_RECORD(record, manifest)
    {
        if (record->entry.wanted && record->entry.standing != STANDING_KEPT)
            g_ptr_array_add(paths, record->path);
    }
    return paths;
}
