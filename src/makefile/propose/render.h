// The body of a block, from templates/blocks.
#pragma once

#include "makefile/find/generator.h"
#include "makefile/options.h"
#include "makefile/propose/plan.h"

// In these, `bourne` says that the Makefile's shell can read a script of sh.

// Appends flags, or prefixes compilers, as planned.
char *render_plan(const AdaptOptions *options, const FilePlan *plan, bool bourne, GError **error);

// Only records the options, for a top Makefile that leaves all to the others.
char *render_options(const AdaptOptions *options);

// Runs each recipe with its compilers intercepted.
char *render_hook(const AdaptOptions *options, bool bourne, GError **error);

// For the generator's source, which has the text `own`.
char *render_generated(const AdaptOptions *options, const BuildGenerator *generator,
                       const char *own, GError **error);
