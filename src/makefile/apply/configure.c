#include "makefile/apply/configure.h"

#include <string.h>

#include "common/cli.h"
#include "common/error.h"
#include "common/files.h"
#include "common/paths.h"
#include "common/words.h"
#include "makefile/read/shell.h"

#define ENABLE "--enable-profwrap"

// Takes over `words`. Only a failure's output is of interest, and then it goes into the error.
static bool run_in(const char *folder, GPtrArray *words, GError **error)
{
    g_auto(GStrv) argv = words_end(words);
    g_autofree char *command = shell_join(argv);
    g_autofree char *out = NULL, *err = NULL;
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PWD", folder, true);
    int status = 0;
    cli_say("in %s: %s", folder, command);
    return g_spawn_sync(folder, argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                        &status, error) &&
           (status == 0 ||
            error_set(error, "`%s` failed:\n%s", command, g_strchomp(*err ? err : out)));
}

static bool tree_file_has(const BuildGenerator *generator, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(generator->tree, name, NULL);
    return files_contain(path, text);
}

bool configure_is_on(const BuildGenerator *generator)
{
    return generator->kind == GENERATOR_CMAKE
               ? tree_file_has(generator, "CMakeCache.txt", "\nPROFWRAP:BOOL=ON")
               : tree_file_has(generator, "config.status", "\nS[\"PROFWRAP_TRUE\"]=\"\"");
}

static bool run_cmake(const BuildGenerator *generator, bool on, GError **error)
{
    g_autofree char *sources = g_path_get_dirname(generator->source);
    g_autofree char *wrap = paths_command("prof-wrap");
    GPtrArray *words = words_new();
    words_add(words, "cmake", on ? "-DPROFWRAP=ON" : "-UPROFWRAP", NULL);
    if (on)
        words_add_printf(words, "-DPROF_WRAP:FILEPATH=%s", wrap);
    else
        words_add(words, "-UPROF_WRAP", NULL);
    if (generator_has_configured(generator))
        words_add(words, generator->tree, NULL);
    else
        words_add(words, "-S", ".", "-B", generator->tree, NULL);
    return run_in(sources, words, error);
}

// The options of the last configure, less any for the block.
static bool add_last_options(GPtrArray *words, const BuildGenerator *generator, GError **error)
{
    g_autofree char *text = NULL;
    int status = 0;
    if (!g_spawn_sync(generator->tree, (char *[]){"./config.status", "--config", NULL}, NULL, 0,
                      NULL, NULL, &text, NULL, &status, error))
        return false;
    g_auto(GStrv) options = NULL;
    if (status || (*g_strstrip(text) && !g_shell_parse_argv(text, NULL, &options, NULL)))
        return error_set(error,
                         "%s/config.status does not tell its options; run configure yourself",
                         generator->tree);
    for (char **option = options; option && *option; option++) {
        if (!g_regex_match_simple("^--(en|dis)able-profwrap(=|$)", *option, G_REGEX_RAW, 0))
            words_add(words, *option, NULL);
    }
    return true;
}

static bool run_configure(const BuildGenerator *generator, bool on, GError **error)
{
    g_autoptr(GPtrArray) words = words_new();
    g_autofree char *sources = generator_variable(generator, "top_srcdir");
    words_add_printf(words, "%s/configure", sources ?: ".");
    if (generator_has_configured(generator) && !add_last_options(words, generator, error))
        return false;
    words_add(words, on ? ENABLE : NULL, NULL);
    return run_in(generator->tree, g_steal_pointer(&words), error);
}

// Its cache compares mtimes to the second, hence --force. With that, --install would overwrite the
// project's own copies of INSTALL and the helper scripts.
static bool run_autoreconf(const char *sources, bool is_first, GError **error)
{
    GPtrArray *words = words_new();
    words_add(words, "autoreconf", is_first ? "--install" : "--force", NULL);
    return run_in(sources, words, error);
}

static bool reconfigure(const BuildGenerator *generator, bool on, GError **error)
{
    bool configures = on || configure_is_on(generator);
    if (generator->kind == GENERATOR_CMAKE)
        return !(on || generator_has_configured(generator)) || run_cmake(generator, on, error);
    g_autofree char *sources = g_path_get_dirname(generator->source);
    g_autofree char *script = g_build_filename(sources, "configure", NULL);
    if (!on && !files_contain(script, ENABLE))
        return true;
    return run_autoreconf(sources, !g_file_test(script, G_FILE_TEST_EXISTS), error) &&
           (!configures || run_configure(generator, on, error));
}

bool configure_turn_on(const BuildGenerator *generator, GError **error)
{
    return reconfigure(generator, true, error);
}

bool configure_forget(const BuildGenerator *generator, GError **error)
{
    return reconfigure(generator, false, error);
}
