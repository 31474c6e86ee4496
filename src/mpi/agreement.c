#include "mpi/agreement.h"

#include "binary/dynamic.h"
#include "common/error.h"
#include "common/files.h"
#include "mpi/libraries.h"

// Asking the linker would slow every compile. Only agreement is remembered, so a stale entry
// refuses nothing, and the check of the finished program still stands behind it.
static char *cache_entry(const char *needed, const GPtrArray *probe)
{
    g_autoptr(GString) key = g_string_new(needed);
    g_autofree char *compiler = g_find_program_in_path(probe->pdata[0]);
    files_add_identity(key, compiler ? compiler : probe->pdata[0]);
    for (unsigned i = 1; i < probe->len; i++)
        g_string_append_printf(key, "\n%s", (char *)probe->pdata[i]);
    return files_cache_entry("mpi-agreed", key->str);
}

// The soname of the MPI that the probe links, or NULL.
static char *linked_mpi(const GPtrArray *probe)
{
    g_autoptr(ScratchDir) scratch = scratch_dir_new(NULL);
    g_autoptr(GPtrArray) libraries = scratch ? libraries_find(probe, scratch) : NULL;
    for (unsigned i = 0; libraries && i < libraries->len; i++) {
        g_autoptr(Dynamic) library = dynamic_read_file(libraries->pdata[i]);
        if (library->soname && soname_is_mpi(library->soname))
            return g_strdup(library->soname);
    }
    return NULL;
}

bool mpi_check_agreement(const char *library, const char *const *command, GError **error)
{
    g_autoptr(Dynamic) dynamic = dynamic_read_file(library);
    const char *needed = dynamic_needed_mpi(dynamic);
    if (!needed)
        return true;
    g_autoptr(GPtrArray) probe = libraries_probe(command);
    g_autofree char *entry = cache_entry(needed, probe);
    if (entry && g_file_test(entry, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *linked = linked_mpi(probe);
    if (linked && !g_str_equal(linked, needed))
        return error_set(error,
                         "%s uses the MPI of %s, but %s was built for that of %s; build with that "
                         "MPI, or give --profiler-dir an install for this one",
                         command[0], linked, library, needed);
    if (entry)
        files_write_private(entry, "", 0, NULL);
    return true;
}
