#include "definition/results.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/files.h"
#include "definition/catalogue.h"
#include "definition/install.h"
#include "definition/placeholder.h"
#include "definition/prefix.h"
#include "format/profile_format.h"

typedef struct {
    const Definition *definition;
    const char *pattern;
    char *path;
    uint64_t mtime_ns;
} FoundResult;

// gperftools' files end in .prof too.
static bool is_own_profile(const char *path)
{
    char start[sizeof PROFILE_MAGIC - 1] = "";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return memcmp(start, PROFILE_MAGIC, length) == 0;
}

// Of two patterns that match one file, the longer is the more particular.
static void consider(FoundResult *best, const Definition *definition, const char *pattern,
                     const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || is_own_profile(path))
        return;
    uint64_t mtime_ns = status.st_mtim.tv_sec * UINT64_C(1000000000) + status.st_mtim.tv_nsec;
    if (mtime_ns < best->mtime_ns ||
        (mtime_ns == best->mtime_ns && (!best->path || strlen(pattern) <= strlen(best->pattern))))
        return;
    g_free(best->path);
    g_autofree char *here = g_get_current_dir();
    const char *shown = g_path_is_absolute(path) ? files_below(path, here) : NULL;
    *best = (FoundResult){definition, pattern, g_strdup(shown ?: path), mtime_ns};
}

static char *describe(const FoundResult *found)
{
    const Definition *definition = found->definition;
    const char **readers = definition->install.readers;
    g_auto(GStrv) values = readers ? definition_find_install(definition, NULL, NULL) : NULL;
    if (readers && !values)
        values = g_environ_setenv(values, "reader", readers[0], true);
    values = g_environ_setenv(values, "result", found->path, true);
    g_autofree char *command = placeholder_expand_shell(definition->result.read, values);
    return g_strdup_printf("%s is from %s; read it with:  %s", found->path, definition->title,
                           command);
}

char *results_advice(const char *path, uint64_t after_unix_ns)
{
    g_autoptr(GPtrArray) all = definition_load_all(NULL);
    g_autofree char *name = g_path_get_basename(path);
    FoundResult best = {.mtime_ns = after_unix_ns};
    for (guint i = 0; all && i < all->len; i++) {
        const Definition *definition = all->pdata[i];
        CONFIG_EACH (pattern, definition->result.files) {
            // The user may name the result, or the folder that the profiler made for it.
            const char *last = strrchr(*pattern, '/') ? strrchr(*pattern, '/') + 1 : *pattern;
            if (fnmatch(last, name, 0) == 0)
                consider(&best, definition, *pattern, path);
            for (const char *part = *pattern; part; part = part == last ? NULL : last) {
                g_auto(GStrv) matches = prefix_glob(path, part);
                CONFIG_EACH (match, matches)
                    consider(&best, definition, *pattern, *match);
            }
        }
    }
    g_autofree char *found = best.path;
    return found ? describe(&best) : NULL;
}
