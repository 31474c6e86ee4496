// Just enough of the shell's syntax to find the commands in what `make -n` prints.
#pragma once

#include <glib.h>
#include <stdbool.h>

// One simple command, without its redirections and the keywords or assignments before it.
typedef struct {
    char **words;  // unquoted; at least one
    bool computed; // the shell would substitute a variable or a command's output in it
} ShellCommand;

// Reads one line and its continuations, and moves *text past them. Returns an array of
// ShellCommand. Any text is accepted, since make's output holds messages too.
GArray *shell_read_line(const char **text);

// The words as a line for the shell.
char *shell_join(char *const *words);

// With descriptors left open, GLib can use posix_spawn(), which is cheaper than fork().
#define SHELL_SPAWN (G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN)

// Runs a program with our input and output. Fails if its exit status is above `highest_status`.
bool shell_run(const char *const *argv, int highest_status, GError **error);
