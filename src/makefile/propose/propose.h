// Works out the edit that instruments a project. Automake and CMake have a block of their own. For
// any other Makefile it is the first of these that a dry run of the edited text proves right:
//
// Flags: a block in each Makefile that builds, or in a file that they all include, appends the
// profiler's flags to the project's own variables.
//
// A prefix: such blocks put `prof-wrap --launcher` before the compilers in their variables.
//
// The hook: one block in the top Makefile starts each recipe with prof-wrap's interception. It
// needs to know nothing about the build, and so needs no proof.
#pragma once

#include "makefile/find/project.h"
#include "makefile/options.h"

typedef struct {
    GPtrArray *changes;  // of FileChange; empty if the project is adapted so already
    GPtrArray *reasons;  // of strings
    bool hides_work;     // a dry run does not show all that the build makes
    bool lacks_compiler; // the build names one that is not installed, as a reason says
} Proposal;

// Changes no file. The project must have been entered.
Proposal *propose(const Project *project, Setup *setup, const AdaptOptions *options,
                  GError **error);

void proposal_free(Proposal *proposal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proposal, proposal_free)
