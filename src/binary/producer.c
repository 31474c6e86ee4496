#include "binary/producer.h"

#include <glib.h>
#include <string.h>

// The producer's words, or NULL if it has no options, or is a compiler whose defaults we do not
// know: Intel's, which are based on clang, optimise unless told not to.
static GStrv recorded_words(const char *producer)
{
    bool is_known =
        producer && (g_str_has_prefix(producer, "GNU ") || strstr(producer, "clang version"));
    return is_known && strstr(producer, " -") && !strstr(producer, "Intel") &&
                   !strstr(producer, "AMD")
               ? g_strsplit(producer, " ", -1)
               : NULL;
}

static bool is_level(const char *word)
{
    return g_regex_match_simple("^-O(\\d|[sgz]|fast)?$", word, G_REGEX_RAW, 0);
}

static bool adds_checks(const char *word)
{
    return g_str_has_prefix(word, "-fsanitize=") || g_str_has_prefix(word, "-fcheck=") ||
           strcmp(word, "-fbounds-check") == 0;
}

static void read_word(BuildOptions *options, const char *word)
{
    if (word[1] == 'O' && is_level(word))
        g_strlcpy(options->level, word, sizeof options->level);
    if (adds_checks(word))
        g_strlcpy(options->checks, word, sizeof options->checks);
    if (g_str_has_prefix(word, "-march="))
        options->is_for_any_x86_64 =
            strcmp(word, "-march=x86-64") == 0 || strcmp(word, "-march=x86-64-v2") == 0;
    options->has_lto |= g_str_has_prefix(word, "-flto") || strcmp(word, "-fltrans") == 0;
    options->forbids_inlining |= g_str_has_prefix(word, "-fno-inline");
}

BuildOptions producer_options(const char *producer)
{
    BuildOptions options = {0};
    g_auto(GStrv) words = recorded_words(producer);
    if (!words)
        return options;
    options.is_clang = !g_str_has_prefix(producer, "GNU ");
    options.is_fortran = g_str_has_prefix(producer, "GNU Fortran");
#ifdef __x86_64__
    options.is_for_any_x86_64 = options.is_clang; // it records only what it was told
#endif
    for (char **word = words; *word; word++)
        if (**word == '-')
            read_word(&options, *word);
    options.is_for_any_x86_64 &= !strstr(producer, " -mavx") && !strstr(producer, " -mfma");

    static const char *const little[] = {"-O", "-O1", "-Og", NULL};
    options.optimisation = !*options.level || strcmp(options.level, "-O0") == 0 ? OPTIMISED_NOT
                           : g_strv_contains(little, options.level)             ? OPTIMISED_LITTLE
                                                                                : OPTIMISED_FULLY;
    // A response file may hold the level.
    if (!*options.level && strstr(producer, " @"))
        options.optimisation = OPTIMISED_UNKNOWN;
    return options;
}

char *producer_summary(const char *producer)
{
    BuildOptions options = producer_options(producer);
    if (options.optimisation == OPTIMISED_UNKNOWN)
        return NULL;
    GString *summary = g_string_new(*options.level ? options.level : "-O0");
    g_auto(GStrv) words = recorded_words(producer);
    for (char **word = words; *word; word++)
        if (adds_checks(*word) ||
            g_regex_match_simple("^-(march=(?!x86-64$)|mcpu=|flto|ffast-math$|fno-inline$)", *word,
                                 G_REGEX_RAW, 0))
            g_string_append_printf(summary, " %s", *word);
    return g_string_free(summary, FALSE);
}
