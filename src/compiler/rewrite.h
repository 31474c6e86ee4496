// New command lines from old ones. The user's words keep their order, and a response file stays one
// unless a word must go, or be put before a --.
#pragma once

#include "compiler/command.h"
#include "definition/flags.h"

// The command with the flags put in, and with those that conflict taken out. With `keep_names`,
// the options that strip the output go too.
GStrv rewrite_command(const CompilerCommand *command, const DefinitionFlags *flags,
                      bool keep_names);

// Whether that does more than insert words: it drops one, or needs another compiler or environment.
bool rewrite_is_invasive(const CompilerCommand *command, const DefinitionFlags *flags,
                         bool keep_names);

// Splitting a command, so that each source can get flags of its own.
// The command that compiles one input, alone, to `object`; NULL leaves the name to the compiler.
GStrv rewrite_compile_one(const CompilerCommand *command, unsigned input, const char *object);
// The link, with each input replaced by its entry in `objects`, unless that is NULL.
GStrv rewrite_link_objects(const CompilerCommand *command, char *const *objects);

// Splitting it into a command that writes only the file that -MD asks for, and one that does the
// rest.
GStrv rewrite_only_dependencies(const CompilerCommand *command);
GStrv rewrite_without_dependencies(const CompilerCommand *command);
