// What a build command is about, from its words alone.
#pragma once

#include "compiler/compilers.h"

// Whether it only cleans, lists or asks, as `make clean` and `ninja -n` do.
bool goals_build_nothing(const Compilers *compilers, char *const *argv);

// The folder that it builds in, absolute and with no symbolic links: that of -C or --build, or
// here.
char *goals_folder(const Compilers *compilers, char *const *argv);
