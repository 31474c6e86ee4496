#include "mpi/cache.h"

#include "common/error.h"
#include "common/files.h"
#include "common/paths.h"
#include "common/words.h"
#include "mpi/c_compiler.h"
#include "mpi/generate.h"
#include "mpi/libraries.h"
#include "mpi/prototypes.h"
#include "mpi/tool.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUNTIME_HEADER "profwrap-mpi-calls.h"

static const char *const templates[] = {
    "mpi/wrappers.c", "mpi/header.h", "mpi/peers.h",   "mpi/requests.h",
    "mpi/life.h",     "mpi/rules.h",  "mpi/traffic.h", NULL};

// Changes with the libraries, the templates and the generator.
static char *key_for(const GPtrArray *libraries)
{
    GString *key = g_string_new(NULL);
    for (unsigned i = 0; i < libraries->len; i++) {
        g_autofree char *real = realpath(libraries->pdata[i], NULL);
        files_add_identity(key, real ? real : libraries->pdata[i]);
    }
    g_autofree char *runtime_header = paths_private(RUNTIME_HEADER);
    files_add_identity(key, runtime_header);
    for (const char *const *name = templates; *name; name++) {
        g_autofree char *path = paths_template(*name);
        files_add_identity(key, path);
    }
    return g_string_free(key, false);
}

// For a user with no writable home, as in many containers.
static char *temporary_entry(const char *key, GError **error)
{
    g_autofree char *root = g_strdup_printf("%s/profwrap-mpi.%u", g_get_tmp_dir(), geteuid());
    struct stat status;
    mkdir(root, 0700);
    if (lstat(root, &status) != 0 || status.st_mode != (S_IFDIR | 0700) ||
        status.st_uid != geteuid()) {
        error_set(error, "there is no private folder for the MPI wrappers; set XDG_CACHE_HOME to "
                         "one that you can write to");
        return NULL;
    }
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, key, -1);
    return g_build_filename(root, name, NULL);
}

static bool write_text(const char *dir, const char *name, const GString *text, GError **error)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    return files_write_private(path, text->str, text->len, error);
}

static bool compile(const GPtrArray *compiler, const char *dir, GError **error)
{
    g_autofree char *source = paths_template("mpi/wrappers.c"), *headers = paths_private("");
    g_autofree char *object = g_build_filename(dir, CACHE_OBJECT, NULL);
    return tool_run(compiler, NULL, error, "-std=gnu11", "-O1", "-w", "-fPIC", "-fno-plt",
                    "-fno-lto", "-fexceptions", "-iquote", dir, "-iquote", headers, "-c", source,
                    "-o", object, NULL);
}

static bool build(const char *dir, const GPtrArray *libraries, const char *const *link_command,
                  const char *scratch, GError **error)
{
    g_autoptr(GHashTable) exports = libraries_exports(libraries);
    const char *library = g_hash_table_lookup(exports, "MPI_Init");
    if (!library)
        return error_set(error, "%s has no MPI_Init; name the MPI's C library in the link too",
                         (char *)libraries->pdata[0]);

    g_autoptr(GPtrArray) compiler = c_compiler_for(library, link_command, scratch);
    if (libraries_has_standard_abi(library))
        words_add(compiler, "-DLIBRARY_HAS_STANDARD_ABI", NULL);
    else if (files_contain(library, "ompi_mpi_comm_world"))
        words_add(compiler, "-DLIBRARY_IS_OPEN_MPI", NULL);
    g_autofree char *header = paths_template("mpi/header.h"), *text = NULL;
    if (!tool_run(compiler, &text, error, "-std=gnu11", "-w", "-E", "-P", header, NULL)) {
        g_prefix_error(error,
                       "cannot read the mpi.h of %s (put its mpicc on PATH, or the header's folder "
                       "on CPATH): ",
                       library);
        return false;
    }
    g_autoptr(GPtrArray) prototypes = prototypes_parse(text);
    g_auto(Generated) generated = generate_wrappers(prototypes, exports);
    if (!generated.functions)
        return error_set(error, "the mpi.h that %s finds declares no function of %s",
                         (char *)compiler->pdata[0], library);
    return write_text(dir, "declared.h", generated.declared, error) &&
           write_text(dir, "defined.h", generated.defined, error) &&
           write_text(dir, CACHE_LINK_OPTIONS, generated.link_options, error) &&
           compile(compiler, dir, error);
}

static bool is_built(const char *dir)
{
    g_autofree char *object = g_build_filename(dir, CACHE_OBJECT, NULL);
    return g_file_test(object, G_FILE_TEST_EXISTS);
}

// The folder appears whole or not at all.
static bool build_atomically(const char *dir, const GPtrArray *libraries,
                             const char *const *link_command, const char *scratch, GError **error)
{
    g_autoptr(ScratchDir) draft = g_strconcat(dir, "-XXXXXX", NULL);
    if (!g_mkdtemp(draft))
        return error_set_errno(error, "cannot make a folder beside %s", dir);
    if (!build(draft, libraries, link_command, scratch, error))
        return false;
    // A cleaner of old files may have left part of it.
    if (!is_built(dir))
        files_remove_tree(dir);
    return rename(draft, dir) == 0 || is_built(dir) ||
           error_set_errno(error, "cannot make %s", dir);
}

char *cache_wrappers(const GPtrArray *libraries, const char *const *link_command,
                     const char *scratch, GError **error)
{
    g_autofree char *key = key_for(libraries), *dir = files_cache_entry("mpi", key);
    if (!dir && !(dir = temporary_entry(key, error)))
        return NULL;
    if (is_built(dir))
        return g_steal_pointer(&dir);

    // The lock only saves parallel links from all compiling the same; not every file system has it.
    g_autofree char *root = g_path_get_dirname(dir);
    int lock = open(root, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    bool built = is_built(dir) || build_atomically(dir, libraries, link_command, scratch, error);
    close(lock);
    return built ? g_steal_pointer(&dir) : NULL;
}
