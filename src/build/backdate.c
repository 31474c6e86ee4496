#include "build/backdate.h"

#include <ar.h>
#include <fcntl.h>
#include <unistd.h>

#include "build/identity.h"
#include "common/error.h"
#include "common/files.h"

static bool set_time(const char *path, struct timespec time)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, time};
    return utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW) == 0;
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

// A backdated file has its ProductKind as its mtime, in seconds.
static bool is_backdated(const struct stat *status)
{
    return status->st_mtime <= PRODUCT_INTERMEDIATE;
}

static void remember_time(Manifest *manifest, const char *path, BackdateTerm term)
{
    ManifestEntry entry = manifest_get(manifest, path);
    struct stat status;
    if (lstat(path, &status) != 0 || is_backdated(&status))
        return;
    entry.own_mtime = status.st_mtim;
    entry.backdated = term;
    manifest_set(manifest, path, entry, NULL);
}

static int newest_first(const void *a, const void *b, void *manifest)
{
    struct timespec one = manifest_get(manifest, *(char *const *)a).own_mtime;
    struct timespec other = manifest_get(manifest, *(char *const *)b).own_mtime;
    if (one.tv_sec != other.tv_sec)
        return one.tv_sec > other.tv_sec ? -1 : 1;
    return (one.tv_nsec < other.tv_nsec) - (one.tv_nsec > other.tv_nsec);
}

static bool backdate_file(Manifest *manifest, const char *path, long nanoseconds, BackdateTerm term,
                          const Setup *setup)
{
    g_auto(Product) product = product_read(path);
    struct stat status;
    // The block of an outer make has put it in order already.
    if (lstat(path, &status) == 0 && is_backdated(&status))
        nanoseconds = status.st_mtim.tv_nsec;
    if (term == BACKDATE_UNTIL_REMADE && product.binary && !product.is_libtool_file)
        write_aged(product.binary, path, setup);
    if (!set_time(path, (struct timespec){product.kind, nanoseconds}) || lstat(path, &status) != 0)
        return false;
    ManifestEntry entry = manifest_get(manifest, path);
    if (term == BACKDATE_UNTIL_REMADE)
        entry.identity = file_identity(&status);
    manifest_set(manifest, path, entry, NULL);
    return true;
}

bool backdate_files(Manifest *manifest, GPtrArray *paths, BackdateTerm term, const Setup *setup,
                    GError **error)
{
    for (unsigned i = 0; i < paths->len; i++)
        remember_time(manifest, paths->pdata[i], term);
    if (paths->len && !manifest_save(manifest) && term == BACKDATE_FOR_ONE_BUILD)
        return error_set(error, "cannot record file times in %s (XDG_CACHE_HOME moves it)",
                         g_get_user_cache_dir());
    // Files of one kind get their times in reverse order, so that a copy is older than its
    // original. make may read the original's time before a sub-make remakes it, and not again.
    g_ptr_array_sort_with_data(paths, newest_first, manifest);
    for (unsigned i = 0; i < paths->len; i++) {
        long nanoseconds = (long)((double)i / paths->len * 1e9);
        if (backdate_file(manifest, paths->pdata[i], nanoseconds, term, setup) ||
            term == BACKDATE_FOR_ONE_BUILD)
            continue;
        // The next make must not take the folder for settled.
        manifest_set_header(manifest, (ManifestHeader){0});
        return error_set_errno(error, "cannot make %s look old to make; delete it instead",
                               (char *)paths->pdata[i]);
    }
    return true;
}

void backdate_restore(Manifest *manifest, const char *path)
{
    ManifestEntry entry = manifest_get(manifest, path);
    struct stat status;
    if (entry.backdated && lstat(path, &status) == 0 && is_backdated(&status))
        set_time(path, entry.own_mtime);
    entry.backdated = 0;
    manifest_set(manifest, path, entry, NULL);
}

void backdate_undo(Manifest *manifest)
{
    g_auto(GStrv) paths = manifest_paths(manifest);
    for (char **path = paths; *path; path++)
        if (manifest_get(manifest, *path).backdated == BACKDATE_FOR_ONE_BUILD)
            backdate_restore(manifest, *path);
}
