#include "mpi/link.h"

#include "common/files.h"
#include "common/words.h"
#include "mpi/cache.h"
#include "mpi/libraries.h"

bool mpi_link_uses_mpi(const char *const *command)
{
    g_autoptr(GPtrArray) probe = libraries_probe(command);
    return libraries_are_named(probe) || libraries_come_with_compiler(command[0]);
}

// Once the wrappers define every MPI function, --as-needed would drop the libraries behind them.
static void keep_shared_libraries(GPtrArray *words, const GPtrArray *libraries,
                                  const char *const *command)
{
    words_add(words, "-Wl,--push-state,--no-as-needed,-Bdynamic", NULL);
    for (unsigned i = 0; i < libraries->len; i++) {
        const char *path = libraries->pdata[i];
        if (libraries_is_archive(path))
            continue;
        // Named as the command does, or a library with no soname would be needed under a new name.
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *word =
            g_strv_contains(command, path) ? g_strdup(path) : g_strconcat("-l:", name, NULL);
        words_add(words, "-Xlinker", word, NULL);
    }
    words_add(words, "-Wl,--pop-state", NULL);
}

MpiLink *mpi_link_new(const char *const *command, GError **error)
{
    g_autoptr(ScratchDir) scratch = scratch_dir_new(error);
    if (!scratch)
        return NULL;
    g_autoptr(GPtrArray) probe = libraries_probe(command);
    g_autoptr(GPtrArray) libraries = libraries_find(probe, scratch);
    unsigned archives = 0;
    for (unsigned i = 0; i < libraries->len; i++)
        archives += libraries_is_archive(libraries->pdata[i]);

    g_autoptr(GPtrArray) leading = words_new(), trailing = words_new();
    if (libraries->len) {
        g_autofree char *dir = cache_wrappers(libraries, command, scratch, error);
        if (!dir)
            return NULL;
        // An archive gives only what is wanted before it. Otherwise the wrappers go last, so that
        // the link's own archives get their turn to define MPI functions.
        g_autofree char *object = g_build_filename(dir, CACHE_OBJECT, NULL);
        words_add(archives ? leading : trailing, "-Xlinker", object, NULL);
        if (archives)
            words_add_printf(leading, "-Wl,@%s/" CACHE_LINK_OPTIONS, dir);
        if (archives < libraries->len)
            keep_shared_libraries(trailing, libraries, command);
        // The wrappers use these, which were not part of libc before glibc 2.34.
        words_add(trailing, "-Wl,-ldl,-lpthread", NULL);
    }
    MpiLink *link = g_new(MpiLink, 1);
    *link = (MpiLink){words_end(g_steal_pointer(&leading)), words_end(g_steal_pointer(&trailing))};
    return link;
}

void mpi_link_free(MpiLink *link)
{
    g_strfreev(link->leading);
    g_strfreev(link->trailing);
    g_free(link);
}
