#include "profile/pack.h"

#include "common/error.h"
#include "common/files.h"
#include "format/run_format.h"
#include "profile/runs.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zip.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

// zlib's default. libzip's own is several times slower, for a few percent.
enum { COMPRESSION_LEVEL = 6 };

bool pack_has_name(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && g_ascii_strcasecmp(suffix, PACK_SUFFIX) == 0;
}

bool pack_is_file(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    char magic[4] = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_zip = read(fd, magic, sizeof magic) > 0 && memcmp(magic, "PK\3\4", sizeof magic) == 0;
    close(fd);
    return is_zip || pack_has_name(path);
}

static zip_t *open_archive(const char *path, int flags, GError **error)
{
    int code;
    zip_t *archive = zip_open(path, flags, &code);
    if (archive)
        return archive;
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    if (flags & ZIP_CREATE)
        error_set(error, "cannot write %s: %s", path, zip_error_strerror(&cause));
    else
        error_set(error, "%s is no whole packed run (%s); pack or copy it again", path,
                  zip_error_strerror(&cause));
    zip_error_fini(&cause);
    return NULL;
}

// A file that is not there is left out, as it is missing from the run itself.
static bool add_file(zip_t *archive, const char *folder, const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_build_filename(folder, base, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    zip_source_t *source = zip_source_file(archive, path, 0, -1);
    zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_OVERWRITE) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 &&
           zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, COMPRESSION_LEVEL) == 0;
}

static bool is_part_of_run(const char *path)
{
    return g_str_has_suffix(path, PROFILE_SUFFIX) ||
           g_str_has_suffix(path, PROFILE_SUFFIX RUN_UNFINISHED_SUFFIX) ||
           g_str_has_suffix(path, "/" RUN_RECORD_FILE);
}

static bool add_run(zip_t *archive, const char *run, GHashTable *folders)
{
    bool is_folder = g_file_test(run, G_FILE_TEST_IS_DIR);
    g_autofree char *dir = is_folder ? g_strdup(run) : g_path_get_dirname(run);
    g_autofree char *whole = g_canonicalize_filename(dir, NULL);
    g_autofree char *base = g_path_get_basename(whole);
    // Runs from different output folders may have one name.
    char *folder = g_strdup(base);
    for (unsigned number = 2; g_hash_table_contains(folders, folder); number++) {
        g_free(folder);
        folder = g_strdup_printf("%s.%u", base, number);
    }
    g_hash_table_add(folders, folder);
    if (!is_folder)
        return add_file(archive, folder, run);
    g_autoptr(GPtrArray) files = runs_entries(run, "", NULL);
    for (unsigned i = 0; files && i < files->len; i++)
        if (is_part_of_run(files->pdata[i]) && !add_file(archive, folder, files->pdata[i]))
            return false;
    return true;
}

bool pack_write(const char *path, const char *const *runs, const Profile *profile, GError **error)
{
    // A symbolic link stays one.
    g_autofree char *target = realpath(path, NULL);
    if (target && !g_file_test(target, G_FILE_TEST_IS_REGULAR))
        return error_set(error, "cannot write %s: it is not a regular file", path);
    if (target && access(target, W_OK) != 0)
        return error_set_errno(error, "cannot write %s", path);
    g_autoptr(zip_t) archive = open_archive(target ?: path, ZIP_CREATE | ZIP_TRUNCATE, error);
    if (!archive)
        return false;
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(folders, g_strdup(PROFILE_SYMBOLS_DIR));
    bool done = true;
    for (const char *const *run = runs; done && *run; run++)
        done = add_run(archive, *run, folders);
    for (unsigned i = 0; done && i < profile->modules->len; i++) {
        const Module *module = profile->modules->pdata[i];
        done = !module->symbols || add_file(archive, PROFILE_SYMBOLS_DIR, module->symbols_path);
    }
    if (!done || zip_close(archive) != 0)
        return error_set(error, "cannot write %s: %s", path, zip_strerror(archive));
    archive = NULL;
    return true;
}

// A child waits for this process to end, and then removes the folder.
static int janitor_pipe = -1;
static pid_t janitor;

static void await_janitor(void)
{
    close(janitor_pipe);
    waitpid(janitor, NULL, 0);
}

static const char *scratch_folder(GError **error)
{
    static char *folder;
    if (folder)
        return folder;
    int ends[2];
    g_autoptr(ScratchDir) made = scratch_dir_new(error);
    if (!made)
        return NULL;
    if (pipe2(ends, O_CLOEXEC) != 0 || (janitor = fork()) < 0) {
        error_set_errno(error, "cannot start a process");
        return NULL;
    }
    if (janitor == 0) {
        // Out of reach of the terminal's Ctrl-C.
        setsid();
        close(ends[1]);
        while (read(ends[0], &(char){0}, 1) > 0)
            continue;
        files_remove_tree(made);
        _exit(EXIT_SUCCESS);
    }
    close(ends[0]);
    janitor_pipe = ends[1];
    atexit(await_janitor);
    return folder = g_steal_pointer(&made);
}

// Only FOLDER/FILE, so that nothing lands outside the output folder.
static bool is_plain_name(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++)
        if (!**part || g_str_equal(*part, ".") || g_str_equal(*part, ".."))
            return false;
    return g_strv_length(parts) == 2;
}

static bool unpack_entry(zip_t *archive, const zip_stat_t *entry, const char *dir, GError **error)
{
    g_autoptr(zip_file_t) in = zip_fopen_index(archive, entry->index, 0);
    if (!in)
        return error_set(error, "%s", zip_strerror(archive));
    g_autofree char *path = g_build_filename(dir, entry->name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir(folder, 0700);
    FILE *out = fopen(path, "wxe");
    if (!out)
        return error_set_errno(error, "cannot write %s", path);
    char block[1 << 16];
    zip_uint64_t left = entry->size;
    zip_int64_t size;
    for (; (size = zip_fread(in, block, sizeof block)) > 0 && (zip_uint64_t)size <= left;
         left -= size)
        fwrite(block, 1, size, out);
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed)
        return error_set_errno(error, "cannot write %s", path);
    return (size == 0 && left == 0) ||
           error_set(error, "%s is damaged; copy the file again", entry->name);
}

static bool unpack(zip_t *archive, const char *dir, GError **error)
{
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        zip_stat_t entry;
        struct statvfs disk;
        if (zip_stat_index(archive, i, ZIP_FL_ENC_RAW, &entry) != 0)
            return error_set(error, "%s", zip_strerror(archive));
        if (g_str_has_suffix(entry.name, "/"))
            continue;
        if (!is_plain_name(entry.name))
            return error_set(error, "it holds %s, which is no part of a run", entry.name);
        if (statvfs(dir, &disk) == 0 && entry.size / disk.f_frsize > disk.f_bavail / 2)
            return error_set(error, "%s has too little room; set TMPDIR", g_get_tmp_dir());
        if (!unpack_entry(archive, &entry, dir, error))
            return false;
    }
    return true;
}

char *pack_open(const char *path, GError **error)
{
    g_autoptr(zip_t) archive = open_archive(path, ZIP_RDONLY, error);
    const char *scratch = archive ? scratch_folder(error) : NULL;
    if (!scratch)
        return NULL;
    // The folder is named by the file's inode, so a file that is named twice has the same runs.
    struct stat status = {0};
    stat(path, &status);
    g_autofree char *dir =
        g_strdup_printf("%s/%jx-%jx", scratch, (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if ((g_mkdir(dir, 0700) != 0 && errno == EEXIST) || unpack(archive, dir, error))
        return g_steal_pointer(&dir);
    g_prefix_error(error, "cannot unpack %s: ", path);
    return NULL;
}
