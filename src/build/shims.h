// Interception with no preload: a folder of links to the driver, named as the compilers are.
//
// Build systems record the paths of compilers, so the folder stays, under the user's data folder.
// Outside a wrapped build each link just runs the real program.
#pragma once

#include "compiler/compilers.h"

// The folder that has a link for each compiler in this PATH, and for no other.
char *shims_make(const Compilers *compilers, const char *path, GError **error);

// Takes the shims of this name out of PATH, or ccache would come back to them for ever. Returns the
// program that is then found there, or NULL.
char *shims_find_real(const char *name);
