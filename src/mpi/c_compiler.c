#include "mpi/c_compiler.h"

#include "common/words.h"
#include "mpi/libraries.h"
#include "mpi/tool.h"

#include <stdlib.h>
#include <string.h>

// The name up to ".so" or ".a", with links resolved, so that both forms of a library compare equal.
static char *library_stem(const char *path)
{
    char *stem = realpath(path, NULL) ?: g_strdup(path);
    char *base = strrchr(stem, '/');
    *strchrnul(base ? base : stem, '.') = '\0';
    return stem;
}

static bool links(const GPtrArray *compiler, const char *library, const char *scratch)
{
    g_autofree char *wanted = library_stem(library);
    g_autoptr(GPtrArray) paths = libraries_find(compiler, scratch);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *stem = library_stem(paths->pdata[i]);
        if (g_str_equal(stem, wanted))
            return true;
    }
    return false;
}

static GPtrArray *mpicc_in(const char *folder, const char *library, const char *scratch)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, "mpicc") && !g_str_has_prefix(name, "mpiic"))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GPtrArray) compiler = tool_command(path);
        if (links(compiler, library, scratch))
            return g_steal_pointer(&compiler);
    }
    return NULL;
}

static GPtrArray *find_mpicc(const char *library, const char *linker, const char *scratch)
{
    g_autofree char *program = g_find_program_in_path(linker);
    g_autofree char *beside_linker = g_path_get_dirname(program ? program : linker);
    g_autofree char *library_dir = g_path_get_dirname(library);
    g_autofree char *search =
        g_strdup_printf("%s:%s/../bin:%s", beside_linker, library_dir, g_getenv("PATH") ?: "");
    g_auto(GStrv) folders = g_strsplit(search, ":", -1);
    GPtrArray *compiler = NULL;
    for (char **folder = folders; *folder && !compiler; folder++)
        compiler = mpicc_in(*folder, library, scratch);
    return compiler;
}

GPtrArray *c_compiler_for(const char *library, const char *const *link_command, const char *scratch)
{
    GPtrArray *compiler = find_mpicc(library, link_command[0], scratch);
    if (compiler)
        return compiler;

    compiler = tool_command(link_command[0]);
    g_autofree char *folder = g_path_get_dirname(library);
    words_add_printf(compiler, "-I%s/../include", folder);
    for (const char *const *word = link_command + 1; *word; word++) {
        bool is_separate = word[1] && (g_str_equal(*word, "-I") || g_str_equal(*word, "-isystem"));
        if (is_separate || g_str_has_prefix(*word, "-I"))
            g_ptr_array_add(compiler, g_strconcat(*word, is_separate ? word[1] : NULL, NULL));
    }
    // An MPI that was built within the project.
    words_add_printf(compiler, "-I%s", folder);
    words_add_printf(compiler, "-I%s/include", folder);
    words_add(compiler, "-I.", "-xc", NULL);
    return compiler;
}
