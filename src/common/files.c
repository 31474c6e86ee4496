#include "common/files.h"

#include <ftw.h>
#include <stdint.h>
#include <stdio.h>

char *files_cache_entry(const char *folder, const char *key)
{
    g_autofree char *dir = g_build_filename(g_get_user_cache_dir(), PACKAGE_NAME, folder, NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, key, -1);
    return g_mkdir_with_parents(dir, 0700) == 0 ? g_build_filename(dir, name, NULL) : NULL;
}

void files_add_identity(GString *key, const char *path)
{
    struct stat file = {0};
    stat(path, &file);
    g_string_append_printf(key, "\n%s %jd %jd.%ld", path, (intmax_t)file.st_size,
                           (intmax_t)file.st_mtime, file.st_mtim.tv_nsec);
}

bool files_write_private(const char *path, const void *bytes, size_t size, GError **error)
{
    return g_file_set_contents_full(
        path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600,
        error);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *position)
{
    remove(path);
    return 0;
}

void files_remove_tree(const char *dir)
{
    nftw(dir, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

ScratchDir *scratch_dir_new(GError **error)
{
    g_autofree char *dir = g_dir_make_tmp(PACKAGE_NAME "-XXXXXX", error);
    if (!dir)
        g_prefix_error(error, "cannot make a temporary folder (TMPDIR moves it): ");
    return dir ? g_canonicalize_filename(dir, NULL) : NULL;
}

void scratch_dir_remove(ScratchDir *dir)
{
    files_remove_tree(dir);
    g_free(dir);
}

bool files_contain(const char *path, const char *text)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file && g_mapped_file_get_length(file) &&
           memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), text,
                  strlen(text));
}

const char *files_below(const char *path, const char *dir)
{
    size_t length = g_str_equal(dir, "/") ? 0 : strlen(dir);
    return strncmp(path, dir, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}
