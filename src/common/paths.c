#include "common/paths.h"

#include "common/error.h"
#include "common/files.h"

#include <errno.h>
#include <unistd.h>

static char *bin_dir;

void paths_set_bin_dir(const char *dir)
{
    g_free(bin_dir);
    bin_dir = g_strdup(dir);
}

static const char *find_bin_dir(void)
{
    if (!bin_dir) {
        g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
        bin_dir = g_path_get_dirname(self ? self : ".");
    }
    return bin_dir;
}

// The source folder if this is a build tree, else NULL.
static char *source_dir(void)
{
    g_autofree char *link = paths_command(".source");
    return g_file_read_link(link, NULL);
}

static char *from_bin_dir(const char *dir, const char *name)
{
    g_autofree char *relative = g_build_filename(dir, name, NULL);
    return g_canonicalize_filename(relative, find_bin_dir());
}

void paths_set_bin_dir_from_helper(void)
{
    g_autofree char *installed = from_bin_dir(BINDIR_FROM_PRIVATE, ".");
    g_autofree char *built = from_bin_dir("../bin", ".");
    paths_set_bin_dir(built);
    g_autofree char *source = source_dir();
    if (!source)
        paths_set_bin_dir(installed);
}

char *paths_command(const char *name)
{
    return from_bin_dir(".", name);
}

char *paths_private(const char *name)
{
    g_autofree char *source = source_dir();
    return from_bin_dir(source ? "../lib" : PRIVATE_FROM_BINDIR, name);
}

// LD_PRELOAD splits at blanks and colons, so an install with one in its path is reached by a link.
char *paths_preloadable(const char *name, GError **error)
{
    g_autofree char *library = paths_private(name);
    if (access(library, R_OK) != 0) {
        error_set_errno(error, "profwrap's install is incomplete: %s", library);
        return NULL;
    }
    if (!strpbrk(library, " :"))
        return g_steal_pointer(&library);
    g_autofree char *dir = g_path_get_dirname(library), *link = files_cache_entry("preloads", dir);
    if (link && !strpbrk(link, " :") && (symlink(dir, link) == 0 || errno == EEXIST))
        return g_build_filename(link, name, NULL);
    error_set(error, "LD_PRELOAD cannot name %s; move profwrap to a path without blanks and colons",
              library);
    return NULL;
}

char *paths_data(const char *name)
{
    g_autofree char *source = source_dir();
    return source ? g_build_filename(source, "share", name, NULL)
                  : from_bin_dir(DATA_FROM_BINDIR, name);
}

char *paths_template(const char *name)
{
    g_autofree char *source = source_dir();
    return source ? g_build_filename(source, "templates", name, NULL)
                  : from_bin_dir(DATA_FROM_BINDIR "/templates", name);
}
