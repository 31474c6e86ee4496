// A call of the linker itself, with no compiler around it.
#pragma once

#include "compiler/command.h"
#include "definition/flags.h"

// The command has no row and no inputs.
CompilerCommand *linker_command_new(char *const *argv);

// What it may read: each word that is no option, and each -l as an archive in each folder of -L.
GPtrArray *linker_possible_files(const CompilerCommand *command);

// As rewrite_command(), for flags->link and flags->libraries, whose words all start with -Wl.
GStrv linker_rewrite(const CompilerCommand *command, const DefinitionFlags *flags, bool keep_names);
