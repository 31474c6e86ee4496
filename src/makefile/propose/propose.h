// Works out the edit that instruments a project. It takes one of two forms.
//
// Flags: a block in each Makefile that builds, or in a file that they all include, appends the
// profiler's flags to the project's own variables. This is chosen when a dry run of the edited
// text proves it right.
//
// The hook: one block in the top Makefile starts each recipe with prof-wrap's interception. It
// needs to know nothing about the build, so any doubt about the first form leads here.
#pragma once

#include "build/setup.h"
#include "makefile/find/project.h"

typedef struct {
    SetupOptions setup;
    gboolean intercept; // take the second form in any case
    gboolean force;     // edit a generated Makefile
} AdaptOptions;

typedef struct {
    GPtrArray *changes; // of Change; empty if the project is adapted so already
    GPtrArray *reasons; // of strings
    bool hides_work;    // a dry run does not show all that the build makes
} Proposal;

// Changes no file. The project must have been entered.
Proposal *propose(const Project *project, Setup *setup, const AdaptOptions *options,
                  GError **error);

void proposal_free(Proposal *proposal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proposal, proposal_free)
