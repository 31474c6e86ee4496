// What the commands do alike: options, --version and messages.
#pragma once

#include <glib.h>

// The exit status of a usage error, or of input that could not be read.
enum { CLI_EXIT_ERROR = 2 };

// Adds --help and --version, then takes the options out of argv. Exits after --help, --version or a
// mistake. Options that carry users' bytes must be G_OPTION_ARG_FILENAME, which converts nothing.
void cli_parse(GOptionContext *context, int *argc, char ***argv);

// Prints "COMMAND: message" on stderr.
void cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

// The same, then exits with CLI_EXIT_ERROR.
G_NORETURN void cli_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
