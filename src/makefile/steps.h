// Sorts the commands of a dry run into compiler calls and the rest, and notices where a build does
// work that a dry run cannot show.
#pragma once

#include "compiler/command.h"
#include "makefile/probe.h"

typedef struct {
    const ProbeCommand *seen;
    CompilerCommand *command; // NULL unless it calls a compiler
} Step;

typedef struct {
    const Compilers *compilers;
    Probe *probe;
    GArray *all;       // of Step, but for those that only print
    GPtrArray *builds; // those of them that make an object, a library or a program
    GError *hidden;    // how the build may compile, link or strip unseen; NULL if it does not
} Steps;

static inline const Via *step_via(const Step *step, guint index)
{
    return &g_array_index(step->seen->via, Via, index);
}

// Takes over the probe. Returns NULL for a NULL one.
Steps *steps_new(const Compilers *compilers, Probe *probe);
void steps_free(Steps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steps, steps_free)

// The make that runs it, or NULL.
const ProbeMake *step_make(const Steps *steps, const Step *step);

// Sets *obstacle to "`COMMAND` WHY", and returns false.
bool step_obstructs(const Step *step, const char *why, GError **obstacle);
