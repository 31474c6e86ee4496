#include "makefile/outdate.h"

#include <fcntl.h>
#include <stdlib.h>

#include "build/backdate.h"
#include "build/variables.h"
#include "common/files.h"
#include "makefile/probe/dry_guard.h"

// Setup.id or 0, and a list of (path, seconds, nanoseconds).
#define RECORD_TYPE "(ua(ayxx))"

typedef struct {
    char *folder;
    char *path; // NULL if there is no cache
    bool exists;
    uint32_t setup_id;
    GHashTable *times; // path -> struct timespec: its time before it was backdated, or zero
} Record;

static void record_clear(Record *record)
{
    g_free(record->folder);
    g_free(record->path);
    g_hash_table_unref(record->times);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

static void add_file(Record *record, const char *path, struct timespec time)
{
    if (!g_hash_table_contains(record->times, path))
        g_hash_table_insert(record->times, g_strdup(path), g_memdup2(&time, sizeof time));
}

static Record record_load(void)
{
    Record record = {.folder = realpath(".", NULL) ?: g_get_current_dir(),
                     .times = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    record.path = files_cache_entry("adapted", record.folder);
    char *bytes;
    size_t size;
    record.exists = record.path && g_file_get_contents(record.path, &bytes, &size, NULL);
    if (!record.exists)
        return record;
    g_autoptr(GVariant) stored = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(RECORD_TYPE), bytes, size, false, g_free, bytes));
    g_autoptr(GVariantIter) files = NULL;
    g_variant_get(stored, RECORD_TYPE, &record.setup_id, &files);
    const char *path;
    gint64 seconds, nanoseconds;
    while (g_variant_iter_next(files, "(^&ayxx)", &path, &seconds, &nanoseconds))
        add_file(&record, path, (struct timespec){seconds, nanoseconds});
    return record;
}

static void record_save(const Record *record, uint32_t setup_id)
{
    g_autoptr(GVariantBuilder) files = g_variant_builder_new(G_VARIANT_TYPE("a(ayxx)"));
    GHashTableIter next;
    g_hash_table_iter_init(&next, record->times);
    const char *path;
    const struct timespec *time;
    while (g_hash_table_iter_next(&next, (void **)&path, (void **)&time))
        g_variant_builder_add(files, "(^ayxx)", path, (gint64)time->tv_sec, (gint64)time->tv_nsec);
    g_autoptr(GVariant) stored = g_variant_ref_sink(g_variant_new(RECORD_TYPE, setup_id, files));
    if (record->path)
        files_write_private(record->path, g_variant_get_data(stored), g_variant_get_size(stored),
                            NULL);
}

// A file with our marks was made by a build, so make can make it again.
static bool add_if_marked(const char *path, void *record)
{
    if (g_hash_table_contains(((Record *)record)->times, path))
        return true;
    g_auto(Product) product = product_read(path);
    if (product.binary && binary_is_marked(product.binary))
        add_file(record, path, (struct timespec){0});
    return true;
}

static bool add_if_source_is_near(const char *path, void *record)
{
    static const char *const places[] = {".", "..", "../src"};
    static const char *const suffixes[] = {"c", "cc", "cpp", "cxx", "C", "f", "F", "f90", "F90"};
    const char *name = strrchr(path, '/') + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && g_str_has_suffix(name, ".o"); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(suffixes); j++) {
            g_autofree char *source =
                g_strdup_printf("%.*s%s/%.*s%s", (int)(name - path), path, places[i],
                                (int)strlen(name) - 1, name, suffixes[j]);
            if (g_file_test(source, G_FILE_TEST_EXISTS)) {
                add_file(record, path, (struct timespec){0});
                return true;
            }
        }
    }
    return true;
}

static bool settle_file(const char *path, struct timespec *time, const Setup *setup, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    g_auto(Product) product = product_read(path);
    bool is_backdated = status.st_mtime <= PRODUCT_INTERMEDIATE;
    if (product_is_stale(&product, setup)) {
        if (!is_backdated)
            *time = status.st_mtim;
        return backdate_product(path, &product, setup, error);
    }
    if (is_backdated && time->tv_sec)
        utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, *time}, 0);
    return true;
}

static bool settle(Record *record, const Setup *setup, bool guess, GError **error)
{
    if (guess)
        products_search(record->folder, add_if_source_is_near, record);
    products_search(record->folder, add_if_marked, record);
    GHashTableIter next;
    g_hash_table_iter_init(&next, record->times);
    for (void *path, *time; g_hash_table_iter_next(&next, &path, &time);) {
        if (!settle_file(path, time, setup, error))
            return false;
    }
    record_save(record, setup ? setup->id : 0);
    return true;
}

bool outdate_for_edit(const Setup *setup, const GPtrArray *targets, bool guess, GError **error)
{
    g_auto(Record) record = record_load();
    for (guint i = 0; i < targets->len; i++)
        add_file(&record, targets->pdata[i], (struct timespec){0});
    // prof-wrap may have seen more of the build, outside this folder.
    Manifest *manifest = manifest_load(record.folder);
    g_autoptr(GPtrArray) wrapped = manifest_instrumented(manifest);
    for (guint i = 0; i < wrapped->len; i++)
        add_if_marked(wrapped->pdata[i], &record);
    manifest_free(manifest);
    return settle(&record, setup, guess, error);
}

bool outdate_for_make(const Setup *setup, GError **error)
{
    if (g_getenv(DRY_SCRATCH_VARIABLE))
        return true;
    g_auto(Record) record = record_load();
    if (setup && (!record.exists || record.setup_id == setup->id))
        return true;
    // prof-wrap sees to its own build, which the next make must not take for the block's.
    if (g_getenv(WRAP_SESSION)) {
        record_save(&record, 0);
        return true;
    }
    // Plain files are always checked, since another user's make keeps another record.
    return settle(&record, setup, setup != NULL, error);
}
