#include "mpi/loaded.h"

#include "binary/dynamic.h"
#include "common/error.h"
#include "common/files.h"
#include "common/paths.h"
#include "common/words.h"
#include "mpi/cache.h"
#include "mpi/libraries.h"
#include "mpi/tool.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The library appears whole or not at all, since many ranks may be here at once.
static bool link_shared(const char *dir, const GPtrArray *libraries, const char *path,
                        GError **error)
{
    g_autofree char *object = g_build_filename(dir, CACHE_OBJECT, NULL);
    g_autofree char *draft = g_strdup_printf("%s.%s.%d", path, g_get_host_name(), getpid());
    g_autoptr(GPtrArray) command = tool_command("cc");
    words_add(command, "-shared", "-o", draft, object, "-Wl,--no-as-needed", NULL);
    words_extend(command, libraries);
    return tool_run(command, NULL, error, "-ldl", "-lpthread", NULL) &&
           (rename(draft, path) == 0 || error_set_errno(error, "cannot make %s", path));
}

char *mpi_loaded_wrappers(const char *const *paths, GError **error)
{
    g_autoptr(GPtrArray) libraries = words_new();
    for (; *paths; paths++)
        if (libraries_is_mpi(*paths))
            g_ptr_array_add(libraries, g_canonicalize_filename(*paths, NULL));
    if (!libraries->len)
        return NULL;
    words_sort(libraries);
    g_autoptr(ScratchDir) scratch = scratch_dir_new(error);
    g_autofree char *dir =
        scratch ? cache_wrappers(libraries, (const char *[]){"cc", NULL}, scratch, error) : NULL;
    if (!dir)
        return NULL;
    g_autofree char *path = g_build_filename(dir, "libprofwrap-mpi-wrappers.so", NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS) || link_shared(dir, libraries, path, error))
        return g_steal_pointer(&path);
    return NULL;
}

static GStrv add_to_list(GStrv environment, const char *name, const char *unset, const char *more)
{
    g_autofree char *list = g_strdup(g_environ_getenv(environment, name) ?: unset);
    g_autofree char *longer = g_strconcat(list, *list ? "," : "", more, NULL);
    return g_environ_setenv(environment, name, longer, true);
}

// Unlike mca_base_env_list, these two work beside the user's own -x. They are for Open MPI 4 and 5.
GStrv mpi_loaded_forward(GStrv environment)
{
    g_autofree char *options = paths_data("open-mpi.conf");
    if (!strpbrk(options, ",:"))
        environment = add_to_list(environment, "OMPI_MCA_mca_base_envar_file_prefix", "", options);
    return add_to_list(environment, "PMIX_MCA_pmdl_ompi_include_envars", "OMPI_*,OPAL_*",
                       "LD_PRELOAD,PROFWRAP_*");
}

static bool needs_wrappers(const char *program)
{
    g_autoptr(Dynamic) dynamic = dynamic_read_file(program);
    for (unsigned i = 0; i < dynamic->needed->len; i++)
        if (g_str_has_prefix(dynamic->needed->pdata[i], "libmpi"))
            return !files_contain(program, "profwrap_mpi_enter");
    return false;
}

// ldd prints "NAME => PATH (ADDRESS)".
static GStrv libraries_of(const char *program)
{
    g_autofree char *listing = NULL;
    g_spawn_sync(NULL, (char *[]){"ldd", (char *)program, NULL}, NULL,
                 G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL, NULL,
                 NULL);
    GPtrArray *paths = words_new();
    g_auto(GStrv) lines = g_strsplit(listing ? listing : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *arrow = strstr(*line, " => "), *address = g_strrstr(*line, " (0x");
        if (arrow && address > arrow + strlen(" => "))
            g_ptr_array_add(paths, g_strndup(arrow + 4, address - arrow - 4));
    }
    return words_end(paths);
}

void mpi_loaded_prepare(const char *const *command)
{
    for (; *command; command++) {
        g_autofree char *program = g_find_program_in_path(*command);
        // Launchers look in the current folder too.
        if (!program && g_file_test(*command, G_FILE_TEST_IS_EXECUTABLE))
            program = g_canonicalize_filename(*command, NULL);
        if (!program || !g_file_test(program, G_FILE_TEST_IS_REGULAR) || !needs_wrappers(program))
            continue;
        // If this fails, so will the ranks, and the report then says why.
        g_auto(GStrv) paths = libraries_of(program);
        g_free(mpi_loaded_wrappers((const char *const *)paths, NULL));
    }
}
