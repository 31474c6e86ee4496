// All that a set-up adds to one compiler command: the profiler's flags, the mark, and the built-in
// profiler's runtime. prof-wrap and prof-adapt both get their flags here.
#pragma once

#include "build/setup.h"
#include "compiler/command.h"
#include "definition/flags.h"
#include "format/mark.h"

typedef struct {
    // Never NULL. The compile words name no source and are harmless in a link. `skip` says why
    // the command is left uninstrumented, unless the user asked for that.
    DefinitionFlags *flags;
    bool keep_names; // options that strip must go
    bool mixed;      // its sources and link are not all treated alike: split it first
    Mark late_mark;  // if it has a state, the objects must be marked by marking_command()
} Additions;

// `dir` is where the command runs; NULL means here. The first call for a compiler may try it out,
// and the first for an MPI compiles its wrappers. Fails if those do not compile, if the compiler
// cannot give the loops that were asked for, or if the profiler was built for another MPI.
Additions *additions_new(Setup *setup, const CompilerCommand *command, const char *dir,
                         GError **error);
void additions_free(Additions *additions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Additions, additions_free)

// The command to run, in an environment that has flags->environment.
GStrv additions_apply(const Additions *additions, const CompilerCommand *command);

// Whether the command must become several.
bool additions_need_split(const Additions *additions);

// Whether it is enough to put flags->link, ->compile and ->libraries into the command, the last
// after the objects.
bool additions_are_only_words(const Additions *additions, const CompilerCommand *command);

// The flags for a call of the linker itself (compiler/linker.h). Only the built-in profiler has
// any. Fails if the wrappers for its MPI do not compile.
DefinitionFlags *additions_for_linker(const Setup *setup, const CompilerCommand *command,
                                      GError **error);

// The options that give the built-in profiler's hooks to the code that GCC generates at a link.
GPtrArray *additions_for_lto(const Setup *setup);
