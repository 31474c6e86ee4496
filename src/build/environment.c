#include "build/environment.h"

#include <unistd.h>

#include "build/shims.h"
#include "build/variables.h"
#include "common/error.h"
#include "common/files.h"
#include "common/paths.h"
#include "common/words.h"

// The value of a variable that holds a list, less one entry.
static char *list_without(const char *variable, const char *separators, const char *entry)
{
    const char *list = g_getenv(variable);
    g_auto(GStrv) entries = g_strsplit_set(list ? list : "", separators, -1);
    GPtrArray *kept = words_new();
    for (char **next = entries; *next; next++)
        if (g_strcmp0(*next, entry) != 0)
            words_add(kept, *next, NULL);
    g_auto(GStrv) rest = words_end(kept);
    return g_strjoinv(":", rest);
}

static bool add_preload(GPtrArray *settings, GError **error)
{
    g_autofree char *hook = paths_preloadable("libprofwrap-intercept.so", error);
    if (!hook)
        return false;
    g_autofree char *others = list_without("LD_PRELOAD", " :", g_getenv(WRAP_HOOK));
    words_add_printf(settings, "LD_PRELOAD=%s%s%s", others, *others ? ":" : "", hook);
    words_add_printf(settings, WRAP_HOOK "=%s", hook);
    g_autofree char *asan = list_without("ASAN_OPTIONS", ":", WRAP_ASAN_OPTION);
    words_add_printf(settings, "ASAN_OPTIONS=" WRAP_ASAN_OPTION "%s%s", *asan ? ":" : "", asan);
    return true;
}

static GPtrArray *driver_settings(const Setup *setup)
{
    g_autofree char *encoded = setup_encode(setup);
    g_autofree char *driver = paths_private("prof-driver");
    g_autofree char *names = compilers_intercepted_names(setup->compilers);
    GPtrArray *settings = words_new();
    words_add_printf(settings, WRAP_SETUP "=%s", encoded);
    words_add_printf(settings, WRAP_DRIVER "=%s", driver);
    words_add_printf(settings, WRAP_NAMES "=%s", names);
    words_add(settings, WRAP_BUILD "=1", NULL);
    return settings;
}

GStrv environment_for_driver(const Setup *setup)
{
    return words_end(driver_settings(setup));
}

GStrv environment_preloading(GError **error)
{
    g_autoptr(GPtrArray) settings = words_new();
    return add_preload(settings, error) ? words_end(g_steal_pointer(&settings)) : NULL;
}

GStrv environment_intercepting(const Setup *setup, GError **error)
{
    g_autoptr(GPtrArray) settings = driver_settings(setup);
    return add_preload(settings, error) ? words_end(g_steal_pointer(&settings)) : NULL;
}

GStrv environment_with_shims(const Setup *setup, GError **error)
{
    g_autofree char *path = list_without("PATH", ":", g_getenv(WRAP_SHIMS));
    g_autofree char *shims = shims_make(setup->compilers, path, error);
    if (!shims)
        return NULL;
    GPtrArray *settings = driver_settings(setup);
    words_add_printf(settings, "PATH=%s:%s", shims, path);
    words_add_printf(settings, WRAP_SHIMS "=%s", shims);
    return words_end(settings);
}

GStrv environment_merge(GStrv environment, char *const *settings, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        g_auto(GStrv) parts = g_strsplit(settings[i], "=", 2);
        if (parts[0] && parts[1])
            environment = g_environ_setenv(environment, parts[0], parts[1], true);
    }
    return environment;
}

GStrv environment_add_headers(GStrv environment)
{
    static const char *const variables[] = {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    g_autofree char *dir = paths_data("plain");
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        g_autofree char *others = list_without(variables[i], ":", dir);
        g_autofree char *list = g_strconcat(others, *others ? ":" : "", dir, NULL);
        environment = g_environ_setenv(environment, variables[i], list, true);
    }
    return environment;
}

GStrv environment_below_compiler(void)
{
    GStrv environment = g_environ_setenv(g_get_environ(), WRAP_INSIDE, "1", true);
    if (!g_getenv(WRAP_HOOK))
        return environment;
    g_autofree char *others = list_without("LD_PRELOAD", " :", g_getenv(WRAP_HOOK));
    return *others ? g_environ_setenv(environment, "LD_PRELOAD", others, true)
                   : g_environ_unsetenv(environment, "LD_PRELOAD");
}
