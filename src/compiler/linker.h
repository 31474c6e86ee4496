// A call of the linker itself, with no compiler around it.
#pragma once

#include "compiler/command.h"
#include "profiler/flags.h"

// The command has no row. Its inputs are all the words that are no option, so not each is a file.
Command *linker_command_new(char *const *argv);

// As rewrite_command(), for flags->link and flags->libraries, whose words all start with -Wl.
GStrv linker_rewrite(const Command *command, const profiler_flags *flags, bool keep_names);
