#include "build/shims.h"

#include <sys/stat.h>
#include <unistd.h>

#include "common/error.h"
#include "common/paths.h"
#include "common/words.h"
#include "compiler/names.h"

static void add_compilers_in(GHashTable *found, const char *dir, const char *names)
{
    g_autoptr(GDir) listing = g_dir_open(dir, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!names_match(names, name))
            continue;
        g_autofree char *path = g_build_filename(dir, name, NULL);
        if (access(path, X_OK) == 0)
            g_hash_table_add(found, g_strdup(name));
    }
}

char *shims_make(const Compilers *compilers, const char *path, GError **error)
{
    g_autofree char *names = compilers_intercepted_names(compilers);
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) dirs = g_strsplit(path, ":", -1);
    for (char **dir = dirs; *dir; dir++)
        add_compilers_in(found, *dir, names);

    g_autofree char *driver = paths_private("prof-driver");
    g_autofree const char **links = (const char **)g_hash_table_get_keys_as_array(found, NULL);
    unsigned key = g_str_hash(driver);
    for (const char **name = links; *name; name++)
        key += g_str_hash(*name);
    g_autofree char *dir =
        g_strdup_printf("%s/" PACKAGE_NAME "/shims/%08x", g_get_user_data_dir(), key);
    bool made = !strchr(dir, ':') && g_mkdir_with_parents(dir, 0700) == 0;
    for (const char **name = links; made && *name; name++) {
        g_autofree char *link = g_build_filename(dir, *name, NULL);
        made = symlink(driver, link) == 0 || errno == EEXIST;
    }
    if (made)
        return g_steal_pointer(&dir);
    error_set_errno(error, "cannot make shims in %s (XDG_DATA_HOME moves it)", dir);
    return NULL;
}

char *shims_find_real(const char *name)
{
    struct stat self = {0}, other;
    stat("/proc/self/exe", &self);
    g_auto(GStrv) dirs = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "/usr/bin:/bin", ":", -1);
    GPtrArray *rest = words_new();
    for (char **dir = dirs; *dir; dir++) {
        g_autofree char *path = g_build_filename(**dir ? *dir : ".", name, NULL);
        if (stat(path, &other) != 0 || other.st_dev != self.st_dev || other.st_ino != self.st_ino)
            words_add(rest, *dir, NULL);
    }
    g_auto(GStrv) kept = words_end(rest);
    g_autofree char *path = g_strjoinv(":", kept);
    g_setenv("PATH", path, true);
    return g_find_program_in_path(name);
}
