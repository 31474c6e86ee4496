// Becoming another program, ending as another did, and what /proc tells of other processes.
#pragma once

#include <glib.h>
#include <sys/types.h>

// `path` may be a name to look for in PATH. If it cannot run, says so and exits as a shell would.
G_NORETURN void process_exec(const char *path, char *const *argv, char *const *environment);

// Ends this process with the exit status, or by the signal, that a wait status shows.
G_NORETURN void process_exit_like(int wait_status);

// The "cmdline" or "environ" that a process started with; empty if it cannot be read.
GStrv process_words(pid_t pid, const char *name);

// Its program, "exe", or its working folder, "cwd"; NULL if that cannot be read.
char *process_link(pid_t pid, const char *name);

// 0 if it has none that can be seen.
pid_t process_parent(pid_t pid);
