// Configures the build tree of an Automake or CMake project, after its block has changed.
#pragma once

#include "makefile/find/generator.h"

bool configure_is_on(const BuildGenerator *generator);

// Keeps the tree's other settings. Makes the tree if there is none.
bool configure_turn_on(const BuildGenerator *generator, GError **error);

// After a revert: takes what is left of the block out of the generated files.
bool configure_forget(const BuildGenerator *generator, GError **error);
