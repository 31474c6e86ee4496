// Checks a proposal against what prof-wrap would do to each command.
#pragma once

#include "build/setup.h"
#include "makefile/steps.h"

// Whether adding words is all that each compile and link needs. This also fills the caches that
// the block's questions use, which a dry run may be unable to make.
bool proof_words_suffice(Setup *setup, const Steps *plain, GError **obstacle);

// Whether in `adapted` each compile and link keeps its own words, and gains just those that it
// needs, in places where they work.
bool proof_holds(Setup *setup, const Steps *plain, const Steps *adapted, GError **obstacle);
