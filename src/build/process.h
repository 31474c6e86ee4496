// Becoming another program, and ending as another did.
#pragma once

#include <glib.h>

// `path` may be a name to look for in PATH. If it cannot run, says so and exits as a shell would.
G_NORETURN void process_exec(const char *path, char *const *argv, char *const *environment);

// Ends this process with the exit status, or by the signal, that a wait status shows.
G_NORETURN void process_exit_like(int wait_status);
