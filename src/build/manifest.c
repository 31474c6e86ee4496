#include "build/manifest.h"

#include <unistd.h>

#include "build/identity.h"
#include "common/files.h"

// Then come the header and the entries, each followed by its path and its origin, with a zero byte
// each.
static const char magic[] = "profwrap manifest 3\n";

typedef struct {
    ManifestEntry entry;
    char path[];
} ManifestRecord;

struct Manifest {
    char *file;
    ManifestHeader header;
    GHashTable *records; // by path
    bool changed;
};

static const char *origin_of(const ManifestRecord *record)
{
    return record->path + strlen(record->path) + 1;
}

static size_t record_size(const char *path, const char *origin)
{
    return sizeof(ManifestRecord) + strlen(path) + strlen(origin) + 2;
}

static void insert(Manifest *manifest, const char *path, const void *entry, const char *origin)
{
    ManifestRecord *record = g_malloc(record_size(path, origin));
    memcpy(&record->entry, entry, sizeof record->entry);
    stpcpy(stpcpy(record->path, path) + 1, origin);
    g_hash_table_replace(manifest->records, record->path, record);
}

Manifest *manifest_load(const char *root)
{
    Manifest *manifest = g_new0(Manifest, 1);
    manifest->records = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    manifest->file = root ? files_cache_entry("builds", root) : NULL;
    g_autofree char *bytes = NULL;
    size_t size, at = strlen(magic) + sizeof manifest->header;
    if (!manifest->file || !g_file_get_contents(manifest->file, &bytes, &size, NULL) || size < at ||
        !g_str_has_prefix(bytes, magic))
        return manifest;
    memcpy(&manifest->header, bytes + strlen(magic), sizeof manifest->header);
    while (at + sizeof(ManifestEntry) < size) {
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
    for (ManifestRecord * record; g_hash_table_iter_next(&iterator, NULL, (void **)&record);)

bool manifest_save(Manifest *manifest)
{
    if (!manifest->changed)
        return true;
    g_autoptr(GString) bytes = g_string_new(magic);
    g_string_append_len(bytes, (char *)&manifest->header, sizeof manifest->header);
    EACH_RECORD(record, manifest)
    {
        if (record->entry.is_output || access(record->path, F_OK) == 0)
            g_string_append_len(bytes, (char *)record,
                                record_size(record->path, origin_of(record)));
    }
    manifest->changed =
        !manifest->file || !files_write_private(manifest->file, bytes->str, bytes->len, NULL);
    return !manifest->changed;
}

void manifest_free(Manifest *manifest)
{
    g_hash_table_unref(manifest->records);
    g_free(manifest->file);
    g_free(manifest);
}

ManifestHeader manifest_header(const Manifest *manifest)
{
    return manifest->header;
}

void manifest_set_header(Manifest *manifest, ManifestHeader header)
{
    manifest->changed |= memcmp(&manifest->header, &header, sizeof header) != 0;
    manifest->header = header;
}

ManifestEntry manifest_get(const Manifest *manifest, const char *path)
{
    const ManifestRecord *record = g_hash_table_lookup(manifest->records, path);
    return record ? record->entry : (ManifestEntry){0};
}

const char *manifest_origin(const Manifest *manifest, const char *path)
{
    const ManifestRecord *record = g_hash_table_lookup(manifest->records, path);
    return record ? origin_of(record) : "";
}

void manifest_set(Manifest *manifest, const char *path, ManifestEntry entry, const char *origin)
{
    ManifestEntry old = manifest_get(manifest, path);
    if (memcmp(&old, &entry, sizeof entry) == 0)
        return;
    if (!origin)
        origin = old.identity == entry.identity ? manifest_origin(manifest, path) : "";
    insert(manifest, path, &entry, origin);
    manifest->changed = true;
}

GStrv manifest_paths(const Manifest *manifest)
{
    g_autofree void *paths = g_hash_table_get_keys_as_array(manifest->records, NULL);
    return g_strdupv(paths);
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
