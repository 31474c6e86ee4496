// One call of a compiler proper (cc1, cc1plus, f951, clang -cc1), made to put its unit
// (loops/graph/unit.h) into its output.
//
// The graph is taken before any inlining or optimisation, since those copy, merge and delete loops.
// For --loops it comes from a pass of its own, so that the real one is the user's command exactly.
// Nothing but the output is written to disk. A failure ends the process with a message.
#pragma once

#include "common/words.h"
#include "loops/graph/unit.h"

#include <stdbool.h>

// Words, the first of which is the program's path and the second its argv[0].
typedef GPtrArray Command;

void compile_with_gcc(const Command *command, bool counts);
G_NORETURN void compile_with_clang(const Command *command, bool counts);

// For code that leaves %r11 alone, and notes that can be read. The caller frees the result.
char *gcc_add_unlocked_counters(const char *assembly, GBytes *notes);

// The options that make clang write code, ending in NULL.
extern const char *const clang_code_actions[];

Command *command_copy(const Command *command);

// The index of the last word that matches a pattern with * in it, or 0.
guint command_find(const Command *command, const char *pattern);

// The word after the last such one, or NULL.
const char *command_value(const Command *command, const char *pattern);

// Takes out every word that matches.
void command_remove(Command *command, const char *pattern);

// Replaces the word after -o.
void command_set_output(Command *command, const char *output);

// Returns the wait status. With `messages`, standard error is kept there instead of shown.
int command_run(const Command *command, char **messages);
G_NORETURN void command_exec(const Command *command);

// If the command failed, ends this process in the same way.
void exit_on_failure(int wait_status);

// Runs a pass that only gathers the graph, and hides its messages. If it fails, `real` is run to
// say what is wrong with the source.
void run_graph_pass(const Command *pass, const Command *real);

// The path of a new file in memory, which child processes can open too.
char *scratch_file(const char *contents);

// What such a file holds, followed by a NUL that its size does not include.
GBytes *scratch_read(const char *path);

// As unit_pack.
GBytes *pack_unit(GBytes *notes, uint32_t flags, Language language);

// Appends assembly that puts bytes into a section that is not loaded.
void assembly_add_section(GString *assembly, const char *name, const char *flags, GBytes *bytes);

// Defines a weak UNLOCKED_THREAD that is no thread, so that a link without our runtime works.
extern const char assembly_no_thread[];
