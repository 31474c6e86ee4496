// The command line of a compiler proper (cc1, cc1plus, f951, clang -cc1): editing it, running it,
// and files in memory for it to write. A failure of our own ends the process with a message.
#pragma once

#include "common/words.h"

#include <stdbool.h>

// Words, the first of which is the program's path and the second its argv[0].
typedef GPtrArray Invocation;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, g_ptr_array_unref)

Invocation *invocation_copy(const Invocation *call);

// The index of the last word that matches a pattern with * in it, or 0.
guint invocation_find(const Invocation *call, const char *pattern);

// The word after the last such one, or NULL.
const char *invocation_value(const Invocation *call, const char *pattern);

// Takes out every word that matches.
void invocation_remove(Invocation *call, const char *pattern);

// Replaces the word after -o.
void invocation_set_output(Invocation *call, const char *output);

// Returns the wait status. With `messages`, standard error is kept there instead of shown.
int invocation_run(const Invocation *call, char **messages);

// Runs it, and if it fails, ends this process in the same way.
void invocation_run_or_exit(const Invocation *call);
G_NORETURN void invocation_exec(const Invocation *call);

// Whether a wait status is that of a compiler's crash, and not of an error in its input.
bool compiler_crashed(int wait_status);

// The path of a new file in memory, which child processes can open too.
char *scratch_file(const char *contents);

// What such a file holds, followed by a NUL that its size does not include.
GBytes *scratch_read(const char *path);
