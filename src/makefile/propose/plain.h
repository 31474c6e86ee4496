// What make would do in a clean tree with no block: the build that a proposal starts from.
#pragma once

#include "makefile/find/project.h"
#include "makefile/probe/calls.h"
#include "makefile/read/scan.h"

typedef struct {
    const Project *project;
    const Compilers *compilers;
    ProbedBuild *build;
    Scan *scan;           // of all that it reads
    GPtrArray *unadapted; // the changes that would take the blocks out
    GHashTable *texts;    // real path -> what make reads in its place; "" for saved settings
} PlainBuild;

PlainBuild *plain_build_new(const Project *project, const Compilers *compilers, GError **error);
void plain_build_free(PlainBuild *plain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlainBuild, plain_build_free)

// Fails, with advice, if the dry run fails or shows nothing to instrument.
bool plain_build_check(const PlainBuild *plain, GError **error);

// A dry run of the same build, with these changes made.
Probe *plain_build_try(const PlainBuild *plain, const GPtrArray *changes, GError **error);
