#include "check/loader.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "binary/elf_file.h"
#include "check/traces.h"

enum { DEEPEST_INCLUDE = 8 };

struct DynamicLoader {
    const char *library_path;
    GString *system_path;  // folders, each after a colon; NULL until needed
    GHashTable *in_system; // "machine class name" -> its path, or NULL
};

DynamicLoader *loader_new(const char *library_path)
{
    DynamicLoader *loader = g_new0(DynamicLoader, 1);
    loader->library_path = library_path;
    loader->in_system = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return loader;
}

void loader_free(DynamicLoader *loader)
{
    if (loader->system_path)
        g_string_free(loader->system_path, TRUE);
    g_hash_table_unref(loader->in_system);
    g_free(loader);
}

bool loader_is_toolchain_library(const char *name)
{
    static const char *const patterns[] = {
        "ld-linux*",
        "libc.so.*",
        "libm.so.*",
        "libmvec.so.*",
        "libdl.so.*",
        "librt.so.*",
        "libpthread.so.*",
        "libutil.so.*",
        "libgcc_s.so.*",
        "libstdc++.so.*",
        "libgomp.so.*",
        "libgfortran.so.*",
        "libquadmath.so.*",
        "libatomic.so.*",
        "libomp.so*",
        "libc++.so.*",
        "libc++abi.so.*",
        // Intel's, NVIDIA's and AMD's
        "libimf.so",
        "libsvml.so",
        "libirng.so",
        "libintlc.so.*",
        "libiomp5.so",
        "libifcore*.so.*",
        "libifport.so.*",
        "libsycl.so.*",
        "libomptarget.so*",
        "libcudart.so.*",
        "libamdhip64.so.*",
        NULL,
    };
    return patterns_match(patterns, name);
}

static void read_configuration(GString *folders, const char *pattern, unsigned depth)
{
    glob_t files = {0};
    if (depth <= DEEPEST_INCLUDE)
        glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        g_autofree char *text = NULL;
        if (!g_file_get_contents(files.gl_pathv[i], &text, NULL, NULL))
            continue;
        char *rest = text;
        for (char *line; (line = strtok_r(rest, "\n", &rest));) {
            line[strcspn(line, "#")] = '\0';
            if (g_str_has_prefix(g_strstrip(line), "include")) {
                g_autofree char *included =
                    g_canonicalize_filename(g_strchug(line + strlen("include")), "/etc");
                read_configuration(folders, included, depth + 1);
            } else if (*line == '/') {
                g_string_append_printf(folders, ":%s", line);
            }
        }
    }
    globfree(&files);
}

static bool suits(const char *path, const Dynamic *dependent)
{
    g_autoptr(Elf) elf = elf_file_open(path, NULL);
    GElf_Ehdr header;
    return elf && gelf_getehdr(elf, &header) && header.e_machine == dependent->machine &&
           header.e_ident[EI_CLASS] == dependent->word_class;
}

static void expand_origin(GString *path, const Dependent *owner)
{
    if (!strchr(path->str, '$'))
        return;
    g_autofree char *real = realpath(owner->path, NULL);
    g_autofree char *origin = g_path_get_dirname(real ? real : owner->path);
    g_string_replace(path, "${ORIGIN}", "$ORIGIN", 0);
    g_string_replace(path, "$ORIGIN", origin, 0);
}

// Looks in folders that `owner` names.
static char *search(const char *folders, const Dependent *owner, const char *name)
{
    g_auto(GStrv) list = g_strsplit(folders ? folders : "", ":", -1);
    for (char **folder = list; *folder; folder++) {
        g_autoptr(GString) dir = g_string_new(**folder ? *folder : ".");
        expand_origin(dir, owner);
        g_autofree char *path = g_build_filename(dir->str, name, NULL);
        if (suits(path, owner->dynamic))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static const char *search_system(DynamicLoader *loader, const Dependent *dependent,
                                 const char *name)
{
    if (!loader->system_path) {
        loader->system_path = g_string_new(NULL);
        read_configuration(loader->system_path, "/etc/ld.so.conf", 0);
        g_string_append(loader->system_path, ":/lib64:/usr/lib64:/lib:/usr/lib");
    }
    g_autofree char *key = g_strdup_printf("%u %u %s", dependent->dynamic->machine,
                                           dependent->dynamic->word_class, name);
    void *path;
    if (!g_hash_table_lookup_extended(loader->in_system, key, NULL, &path)) {
        path = search(loader->system_path->str + 1, dependent, name);
        g_hash_table_insert(loader->in_system, g_steal_pointer(&key), path);
    }
    return path;
}

static char *search_own_folders(const DynamicLoader *loader, const Dependent *dependent,
                                const char *name)
{
    if (strchr(name, '/')) {
        g_autoptr(GString) path = g_string_new(name);
        expand_origin(path, dependent);
        return suits(path->str, dependent->dynamic) ? g_strdup(path->str) : NULL;
    }
    const Dependent *checked = dependent;
    while (checked->loaded_by)
        checked = checked->loaded_by;
    char *path = NULL;
    // An RPATH is inherited, and a RUNPATH switches it off.
    if (!dependent->dynamic->runpath)
        for (const Dependent *owner = dependent; owner && !path; owner = owner->loaded_by)
            path = owner->dynamic->runpath ? NULL : search(owner->dynamic->rpath, owner, name);
    if (!path)
        path = search(checked->library_path, checked, name);
    if (!path)
        path = search(loader->library_path, checked, name);
    return path ? path : search(dependent->dynamic->runpath, dependent, name);
}

char *loader_find(DynamicLoader *loader, const Dependent *dependent, const char *name,
                  bool *is_system)
{
    static const char *const system_paths[] = {
        "/lib/*", "/lib64/*", "/lib32/*", "/usr/lib/*", "/usr/lib64/*", "/usr/lib32/*", NULL};
    char *path = search_own_folders(loader, dependent, name);
    if (!path && !strchr(name, '/'))
        path = g_strdup(search_system(loader, dependent, name));
    *is_system = path && patterns_match(system_paths, path);
    return path;
}
