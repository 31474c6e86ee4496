// The outermost make of the build that this process is part of.
#pragma once

#include "compiler/compilers.h"

// The real path of the folder where that make, or other build tool, runs; NULL if there is none.
char *top_make_folder(const Compilers *compilers);
