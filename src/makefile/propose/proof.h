// Checks a proposal against what prof-wrap would do to each command.
#pragma once

#include "build/setup.h"
#include "makefile/probe/calls.h"

typedef struct Proof Proof;

// Finds what each compile and link needs, and fails if prof-wrap would refuse one. This also fills
// the caches that the block's questions use, which a dry run may be unable to make.
Proof *proof_new(Setup *setup, const ProbedBuild *plain, GError **error);
void proof_free(Proof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proof, proof_free)

// Whether adding words is all that each compile and link needs.
bool proof_is_possible(const Proof *proof, GError **obstacle);

// Whether in `adapted` each compile and link keeps its own words, and gains those that it needs,
// in places where they work, and none that do it harm. If one call is to blame, sets *failed.
bool proof_holds(const Proof *proof, const Probe *adapted, const ProbedCall **failed,
                 GError **obstacle);
