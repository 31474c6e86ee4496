#include "build/launcher.h"

#include <unistd.h>

#include "build/environment.h"
#include "build/process.h"
#include "build/top_make.h"
#include "build/variables.h"
#include "common/cli.h"
#include "common/paths.h"
#include "common/words.h"
#include "compiler/names.h"

static void encode_one(GString *text, const char *option, const char *value)
{
    if (!value)
        return;
    g_string_append_printf(text, " %s=", option);
    g_string_append_uri_escaped(text, value, "/+", false);
}

char *launcher_encode_options(const SetupOptions *options)
{
    GString *text = g_string_new(NULL);
    if (g_strcmp0(options->profiler, PROFILER_BUILTIN) != 0)
        encode_one(text, "--profiler", options->profiler);
    encode_one(text, "--profiler-dir", options->profiler_dir);
    encode_one(text, "--found-in", options->found_in);
    CONFIG_EACH (pattern, options->include)
        encode_one(text, "--include", *pattern);
    CONFIG_EACH (pattern, options->exclude)
        encode_one(text, "--exclude", *pattern);
    if (options->loops || options->counts)
        g_string_append(text, options->counts ? " --counts" : " --loops");
    if (options->embed)
        g_string_append(text, " --embed");
    return g_string_free(text, false);
}

// A value that is not validly encoded was typed by hand, and is meant as it stands.
static void decode_one(char **value)
{
    char *plain = *value ? g_uri_unescape_string(*value, NULL) : NULL;
    if (plain) {
        g_free(*value);
        *value = plain;
    }
}

void launcher_decode_options(SetupOptions *options)
{
    decode_one(&options->profiler);
    decode_one(&options->profiler_dir);
    decode_one(&options->found_in);
    CONFIG_EACH (pattern, options->include)
        decode_one(pattern);
    CONFIG_EACH (pattern, options->exclude)
        decode_one(pattern);
}

// Under prof-wrap, with or without --off, that one's choice holds.
static bool is_overruled(void)
{
    const char *outer = g_getenv(WRAP_SETUP);
    return (outer && *outer) ||
           (g_getenv(WRAP_SESSION) && g_strv_contains((const char **)environ, WRAP_BLOCK_OFF));
}

// --include and --exclude take paths from the top of the build, whichever folder compiles.
static void find_root(Setup *setup)
{
    char *top = setup->include || setup->exclude ? top_make_folder(setup->compilers) : NULL;
    if (top) {
        g_free(setup->root);
        setup->root = top;
    }
}

void launcher_run(SetupOptions *encoded, char *const *argv)
{
    if (is_overruled())
        process_exec(*argv, argv, environ);
    launcher_decode_options(encoded);
    g_autoptr(GError) error = NULL;
    g_autoptr(Setup) setup = setup_new(encoded, &error);
    if (!setup)
        cli_fail("%s", error->message);
    find_root(setup);
    // Any other program may be a site's script around a compiler, which only the hook can catch.
    g_autofree char *known = compilers_intercepted_names(setup->compilers);
    bool is_known = names_match(known, *argv);
    g_auto(GStrv) settings =
        is_known ? environment_for_driver(setup) : environment_intercepting(setup, &error);
    if (!settings)
        cli_fail("%s", error->message);
    GPtrArray *words = words_new();
    if (is_known) {
        g_ptr_array_add(words, paths_private("prof-driver"));
        words_add(words, *argv, NULL);
    }
    words_add_all(words, argv);
    g_auto(GStrv) command = words_end(words);
    g_auto(GStrv) environment =
        environment_merge(g_get_environ(), settings, g_strv_length(settings));
    process_exec(*command, command, environment);
}
