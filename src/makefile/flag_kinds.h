// The sets of flags that a block asks for: one for each language's compiles, and one for links.
#pragma once

#include "compiler/command.h"

// What a set of flags is for.
typedef enum { FLAGS_C, FLAGS_CXX, FLAGS_FORTRAN, FLAGS_LINK, FLAGS_COUNT } FlagKind;

typedef struct {
    const char *name;     // for --print-flags=NAME
    const char *variable; // the usual one, and the end of the name of ours
    const char *noun;     // "C compile"
    unsigned language;    // DefinitionFact; 0 for the link
    const char *sample;   // an input file
} FlagKindInfo;

extern const FlagKindInfo flag_kinds[FLAGS_COUNT];

// A name besides those of the kinds: link flags that a compile may get too, without a warning.
#define FLAGS_QUIET_LINK "quiet-link"
// Keeps clang from warning of link flags that reach a compile.
#define FLAGS_QUIET_OPTION "-Qunused-arguments"

// Whether the command needs this kind of flags.
bool flag_kind_serves(FlagKind kind, const CompilerCommand *command);
