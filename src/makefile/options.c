#include "makefile/options.h"

#include <string.h>

#include "build/launcher.h"
#include "common/words.h"
#include "makefile/read/shell.h"

void options_add(AdaptOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"opt-in", 0, 0, G_OPTION_ARG_NONE, &options->opt_in,
         "Write the form to commit: inert until make PROFWRAP=1", NULL},
        {"intercept", 0, 0, G_OPTION_ARG_NONE, &options->intercept,
         "Hook every recipe, rather than change variables", NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &options->force, "Edit even a generated Makefile", NULL},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
    setup_options_add(&options->setup, context);
}

char *options_encode(const AdaptOptions *options)
{
    g_autofree char *setup = launcher_encode_options(&options->setup);
    return g_strconcat(options->opt_in ? " --opt-in" : "", options->intercept ? " --intercept" : "",
                       setup, NULL);
}

bool options_are_chosen(const AdaptOptions *options)
{
    g_autofree char *words = options_encode(options);
    return *words || options->setup.profiler;
}

bool options_read(const char *content, AdaptOptions *options, GError **error)
{
    // Format 1 has them in a comment, quoted for the shell. Format 2 has them in its call.
    g_autoptr(GRegex) recorded = g_regex_new(
        "^# Made with: prof-adapt (.*)|(?:--define|--print-prefix|--launcher)((?: --[^\\s`\"]+)+)",
        G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(recorded, content, 0, &match))
        return true;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_autofree char *line = g_strconcat("prof-adapt ", parts[1], parts[2], NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    options_add(options, context);
    if (!g_shell_parse_argv(line, NULL, &words, error) ||
        !g_option_context_parse_strv(context, &words, error))
        return false;
    if (parts[2])
        launcher_decode_options(&options->setup);
    return true;
}

void options_remember_install(AdaptOptions *options, const Setup *setup)
{
    static const char *const standard[] = {"/", "/usr", "/usr/local", NULL};
    const char *prefix = g_environ_getenv(setup->install, "prefix");
    if (options->setup.profiler_dir || !prefix || g_strv_contains(standard, prefix))
        return;
    g_free(options->setup.found_in);
    options->setup.found_in = g_strdup(g_environ_getenv(setup->install, "file") ?: prefix);
}

char *options_wrap_command(const AdaptOptions *options, char *const *build)
{
    g_autofree char *encoded = launcher_encode_options(&options->setup);
    g_auto(GStrv) own = g_strsplit(encoded, " ", -1);
    GPtrArray *words = words_new();
    words_add(words, "prof-wrap", NULL);
    for (char **word = own; *word; word++) {
        if (**word && !g_str_has_prefix(*word, "--found-in"))
            g_ptr_array_add(words, g_uri_unescape_string(*word, NULL));
    }
    words_add_all(words, build);
    g_auto(GStrv) argv = words_end(words);
    return shell_join(argv);
}
