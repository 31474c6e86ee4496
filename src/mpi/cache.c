#include "mpi/cache.h"

#include "common/error.h"
#include "common/paths.h"
#include "mpi/c_compiler.h"
#include "mpi/generate.h"
#include "mpi/libraries.h"
#include "mpi/prototypes.h"
#include "mpi/tool.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define RUNTIME_HEADER "profwrap-mpi-calls.h"

static const char *const templates[] = {
    "mpi/wrappers.c", "mpi/header.h",  "mpi/peers.h", "mpi/requests.h",
    "mpi/rules.h",    "mpi/traffic.h", NULL};

static char *cache_root(GError **error)
{
    g_autofree char *root = g_build_filename(g_get_user_cache_dir(), "profwrap", "mpi", NULL);
    if (g_mkdir_with_parents(root, 0700) != 0) {
        error_set_errno(error, "cannot make %s (XDG_CACHE_HOME moves it)", root);
        return NULL;
    }
    return g_steal_pointer(&root);
}

ScratchDir *scratch_dir_new(GError **error)
{
    return g_dir_make_tmp("profwrap-mpi-XXXXXX", error);
}

void scratch_dir_remove(ScratchDir *dir)
{
    g_autoptr(GDir) listing = g_dir_open(dir, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(dir, name, NULL);
        g_remove(path);
    }
    g_rmdir(dir);
    g_free(dir);
}

static void add_file_to_key(GChecksum *key, const char *path)
{
    GStatBuf status = {0};
    g_stat(path, &status);
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *line =
        g_strdup_printf("%s %jd %jd.%ld\n", real ? real : path, (intmax_t)status.st_size,
                        (intmax_t)status.st_mtime, status.st_mtim.tv_nsec);
    g_checksum_update(key, (const guchar *)line, -1);
}

// Changes with the libraries, the templates and the generator.
static char *key_for(const GPtrArray *libraries)
{
    enum { DIGITS = 24 };
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    for (unsigned i = 0; i < libraries->len; i++)
        add_file_to_key(key, libraries->pdata[i]);
    g_autofree char *runtime_header = paths_private(RUNTIME_HEADER);
    add_file_to_key(key, runtime_header);
    for (const char *const *name = templates; *name; name++) {
        g_autofree char *path = paths_template(*name);
        add_file_to_key(key, path);
    }
    return g_strndup(g_checksum_get_string(key), DIGITS);
}

static bool write_text(const char *dir, const char *name, const GString *text, GError **error)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    return g_file_set_contents_full(path, text->str, text->len, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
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
    g_autoptr(GHashTable) exports = libraries_exports(libraries, error);
    if (!exports)
        return false;
    const char *library = g_hash_table_lookup(exports, "MPI_Init");
    if (!library)
        return error_set(error, "%s has no MPI_Init; name the MPI's C library in the link too",
                         (char *)libraries->pdata[0]);

    g_autoptr(GPtrArray) compiler = c_compiler_for(library, link_command, scratch);
    g_autofree char *header = paths_template("mpi/header.h"), *text = NULL;
    if (!tool_run(compiler, &text, error, "-std=gnu11", "-w", "-E", "-P", header, NULL)) {
        g_prefix_error(error,
                       "cannot read the mpi.h of %s (put its mpicc on PATH, or its -I in "
                       "the link): ",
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
        scratch_dir_remove(g_strdup(dir));
    return rename(draft, dir) == 0 || is_built(dir) ||
           error_set_errno(error, "cannot make %s", dir);
}

char *cache_wrappers(const GPtrArray *libraries, const char *const *link_command,
                     const char *scratch, GError **error)
{
    g_autofree char *root = cache_root(error), *key = key_for(libraries);
    if (!root)
        return NULL;
    g_autofree char *dir = g_build_filename(root, key, NULL);
    if (is_built(dir))
        return g_steal_pointer(&dir);

    // The lock only saves parallel links from all compiling the same; not every file system has it.
    int lock = open(root, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    bool built = is_built(dir) || build_atomically(dir, libraries, link_command, scratch, error);
    close(lock);
    return built ? g_steal_pointer(&dir) : NULL;
}
