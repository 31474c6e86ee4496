#include "common/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

// The callers' memory is still in use, which a leak checker at exit could not know.
G_NORETURN static void leave(int status)
{
    fflush(NULL);
    _Exit(status);
}

void cli_parse(GOptionContext *context, int *argc, char ***argv)
{
    static gboolean help, version;
    static const GOptionEntry entries[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Print this summary", NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        {0},
    };
    g_autoptr(GError) error = NULL;
    // GLib's own --help prints its ellipsis as "?" unless the locale is set, and is UTF-8.
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, argc, argv, &error))
        cli_fail("%s; see %s --help", error->message, program_invocation_short_name);
    if (help) {
        g_autofree char *text = g_option_context_get_help(context, TRUE, NULL);
        g_autoptr(GString) ascii = g_string_new(text);
        g_string_replace(ascii, "\u2026", "...", 0);
        g_string_replace(ascii, "Application Options:", "Options:", 0);
        fputs(ascii->str, stdout);
        leave(EXIT_SUCCESS);
    }
    if (version) {
        printf("%s (%s) %s\n", program_invocation_short_name, PACKAGE_NAME, PACKAGE_VERSION);
        leave(EXIT_SUCCESS);
    }
}

static void say(const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, text);
}

void cli_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say(format, args);
    va_end(args);
}

void cli_fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say(format, args);
    va_end(args);
    leave(CLI_EXIT_ERROR);
}
