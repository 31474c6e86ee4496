// The things that prof-adapt does to a project, for both its options and its guided use.
// They report on stderr as they go.
#pragma once

#include "build/build.h"
#include "makefile/propose/propose.h"

typedef struct {
    Project *project;
    AdaptOptions *options; // the caller's
    Setup *setup;          // NULL until one is needed, and after a revert
    char *start_folder;    // where the user is
    char *undo;            // the command that reverts, from there
} Adaptation;

// Takes over the project, enters it, and waits for its turn there.
Adaptation *adapt_open(Project *project, AdaptOptions *options, GError **error);
void adapt_close(Adaptation *adaptation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Adaptation, adapt_close)

// The options that the project's block records, into *options. Without a block, *found is false.
bool adapt_read_options(const Project *project, AdaptOptions *options, bool *found, GError **error);

// If there is a block and the user chose no options, takes the block's and sets *kept.
bool adapt_keep_block(Adaptation *adaptation, bool *kept, GError **error);

// Gives the reasons for the proposal, or says that there is nothing to change.
Proposal *adapt_propose(Adaptation *adaptation, GError **error);

// Both also make the files that were built another way look old, so that make rebuilds them,
// and configure the tree of an Automake or CMake project.
bool adapt_apply(Adaptation *adaptation, const Proposal *proposal, GError **error);
bool adapt_revert(Adaptation *adaptation, GError **error);

// Runs a shell command in the project's folder, or its make if `command` is empty, and checks what
// that built.
BuildResult *adapt_rebuild(Adaptation *adaptation, const char *command, GError **error);
