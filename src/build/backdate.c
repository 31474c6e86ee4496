#include "build/backdate.h"

#include <ar.h>
#include <fcntl.h>
#include <unistd.h>

#include "build/goals.h"
#include "common/error.h"
#include "common/files.h"

// The journal is a list of (path, seconds, nanoseconds).
#define JOURNAL_TYPE "a(ayxx)"

static bool set_time(const char *path, struct timespec time)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, time};
    return utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool look_at(const char *path, void *inventory)
{
    inventory_look(inventory, ((Inventory *)inventory)->root, path);
    return true;
}

static bool write_journal(const Inventory *inventory, GError **error)
{
    g_autoptr(GVariantBuilder) entries = g_variant_builder_new(G_VARIANT_TYPE(JOURNAL_TYPE));
    for (unsigned i = 0; i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        struct stat status;
        if (file->stale && stat(file->path, &status) == 0)
            g_variant_builder_add(entries, "(^ayxx)", file->path, (gint64)status.st_mtim.tv_sec,
                                  (gint64)status.st_mtim.tv_nsec);
    }
    g_autoptr(GVariant) journal = g_variant_ref_sink(g_variant_builder_end(entries));
    g_autofree char *path = files_cache_entry("journals", inventory->root);
    if (!path)
        return error_set_errno(error, "cannot record file times in %s (XDG_CACHE_HOME moves it)",
                               g_get_user_cache_dir());
    return files_write_private(path, g_variant_get_data(journal), g_variant_get_size(journal),
                               error);
}

bool backdate_tree(Inventory *inventory, GError **error)
{
    products_search(inventory->root, look_at, inventory);
    if (!write_journal(inventory, error))
        return false;
    for (unsigned i = 0; i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        int seconds = inventory_false_time(file);
        if (seconds)
            set_time(file->path, (struct timespec){.tv_sec = seconds});
    }
    return true;
}

void backdate_undo(const char *root)
{
    g_autofree char *path = files_cache_entry("journals", root);
    char *bytes;
    size_t size;
    if (!path || !g_file_get_contents(path, &bytes, &size, NULL))
        return;
    g_autoptr(GVariant) journal = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(JOURNAL_TYPE), bytes, size, false, g_free, bytes));
    GVariantIter entries;
    g_variant_iter_init(&entries, journal);
    const char *file;
    gint64 seconds, nanoseconds;
    struct stat status;
    while (g_variant_iter_next(&entries, "(^&ayxx)", &file, &seconds, &nanoseconds))
        if (lstat(file, &status) == 0 && status.st_mtime <= PRODUCT_INTERMEDIATE)
            set_time(file, (struct timespec){seconds, nanoseconds});
    unlink(path);
}

// Changes an archive's bytes in memory. A date of 0 means none, and make always remakes those.
static bool age_members(const Binary *archive, const Setup *setup, char *bytes, size_t size)
{
    static const char date[sizeof((struct ar_hdr *)NULL)->ar_date] = "1           ";
    bool changed = false;
    for (unsigned i = 0; i < archive->members->len; i++) {
        const Binary *member = archive->members->pdata[i];
        if (member->date > 1 && binary_is_stale(member, setup) &&
            member->header_offset + sizeof(struct ar_hdr) <= size) {
            memcpy(bytes + member->header_offset + offsetof(struct ar_hdr, ar_date), date,
                   sizeof date);
            changed = true;
        }
    }
    return changed;
}

static bool write_aged(const Binary *archive, const char *to, const Setup *setup)
{
    g_autofree char *bytes = NULL;
    size_t size;
    struct stat status;
    return archive->members->len && stat(archive->path, &status) == 0 &&
           g_file_get_contents(archive->path, &bytes, &size, NULL) &&
           age_members(archive, setup, bytes, size) && files_write_private(to, bytes, size, NULL) &&
           chmod(to, status.st_mode & ALLPERMS) == 0;
}

bool backdate_archive_copy(const char *archive, const char *copy, const Setup *setup)
{
    if (access(copy, F_OK) == 0)
        return true;
    g_autoptr(Binary) binary = binary_read(archive, NULL);
    return binary && write_aged(binary, copy, setup);
}

// Likewise the members of an archive.
bool backdate_product(const char *path, const Product *product, const Setup *setup, GError **error)
{
    if (product->binary && !product->stand_in)
        write_aged(product->binary, path, setup);
    return set_time(path, (struct timespec){.tv_sec = product->kind}) ||
           error_set_errno(error, "cannot make %s look old to make; delete it instead", path);
}
