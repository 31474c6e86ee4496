#include "build/dependencies.h"

#include "check/loader.h"
#include "common/words.h"
#include "definition/install.h"

static char *find_in_install(GStrv install, const char *name)
{
    const char *prefix = g_environ_getenv(install, "prefix");
    const char *places[][2] = {
        {g_environ_getenv(install, "libdir"), ""}, {prefix, "lib"}, {prefix, "lib64"}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(places[i][0], places[i][1], name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static void add_needs_of(GString *found, DynamicLoader *loader, GStrv install, const char *library)
{
    g_autoptr(Dynamic) dynamic = dynamic_read_file(library);
    for (unsigned i = 0; dynamic && i < dynamic->needed->len; i++) {
        const char *name = dynamic->needed->pdata[i];
        bool is_system;
        g_autofree char *seen = loader_find(
            loader, &(Dependent){.path = library, .dynamic = dynamic}, name, &is_system);
        g_autofree char *path = seen ? NULL : find_in_install(install, name);
        if (!path || strstr(found->str, path))
            continue;
        g_string_append_printf(found, "%s:", path);
        add_needs_of(found, loader, install, path);
    }
}

GStrv dependencies_find(GStrv install)
{
    const char *name = g_environ_getenv(install, "library");
    if (!name)
        return install;
    g_autofree char *library =
        g_strdup_printf("%s/lib%s.so", g_environ_getenv(install, "libdir"), name);
    g_autoptr(GString) found = g_string_new(NULL);
    DynamicLoader *loader = loader_new(NULL);
    add_needs_of(found, loader, install, library);
    loader_free(loader);
    return found->len ? g_environ_setenv(install, INSTALL_DEPENDENCIES, found->str, true) : install;
}

void dependencies_add(DefinitionFlags *flags, char *const *install)
{
    const char *list = g_environ_getenv((GStrv)install, INSTALL_DEPENDENCIES);
    g_auto(GStrv) paths = list && flags->libraries->len ? g_strsplit(list, ":", -1) : NULL;
    for (char **path = paths; path && **path; path++) {
        g_autofree char *dir = g_path_get_dirname(*path);
        words_add_printf(flags->libraries,
                         "-Wl,-rpath,%s,--push-state,--no-as-needed,%s,--pop-state", dir, *path);
    }
}
