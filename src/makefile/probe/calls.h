// Sorts the commands of a dry run into compiler calls and the rest, and notices where a build does
// work that a dry run cannot show.
#pragma once

#include "compiler/command.h"
#include "makefile/probe/probe.h"

typedef struct {
    const PrintedCommand *seen;
    CompilerCommand *command; // NULL unless it calls a compiler
} ProbedCall;

typedef struct {
    const Compilers *compilers;
    Probe *probe;
    GArray *all;                // of ProbedCall, but for those that only print
    GPtrArray *calls;           // those of them that make an object, a library or a program
    GPtrArray *calls_and_tools; // those, with linkers, strippers and unknown compilers, in order
    GError *hidden; // how the build may compile, link or strip unseen; NULL if it does not
} ProbedBuild;

static inline const VariableUse *probed_call_via(const ProbedCall *call, guint index)
{
    return &g_array_index(call->seen->via, VariableUse, index);
}

// Takes over the probe. Returns NULL for a NULL one.
ProbedBuild *probed_build_new(const Compilers *compilers, Probe *probe);
void probed_build_free(ProbedBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProbedBuild, probed_build_free)

// Advice on the first compiler that it calls and that is not installed; NULL if all are.
char *probed_build_missing_compiler(const ProbedBuild *build);

// The make that runs it, or NULL.
const MakeProcess *probed_call_make(const ProbedBuild *build, const ProbedCall *call);

// Sets *obstacle to "`COMMAND` WHY", and returns false.
bool probed_call_obstructs(const ProbedCall *call, const char *why, GError **obstacle);
