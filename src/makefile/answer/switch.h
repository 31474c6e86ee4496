// Make cannot see that a block was turned on or off, so the files that were built the other way
// are backdated (build/outdate.h). All of this works on the current folder.
#pragma once

#include "build/setup.h"

// A folder in each place where a block that is off by default was last on. While there is none,
// such a block need not call prof-adapt. Blocks have this name in their text.
#define SWITCH_STAMP ".profwrap-built"

// Whether prof-wrap, or the hook of an outer Makefile, instruments this make's compilers already.
bool switch_is_overruled(void);

// `setup` is NULL for off. If the block is overruled, what overrules it is wanted instead.
bool switch_to(const Setup *setup, GError **error);

// The same, for a block that is off by default. The first time, a dry run of `make` tells which
// plain files the build can make again; NULL leaves that to an outer make.
bool switch_on_with_stamp(const Setup *setup, char *const *make, GError **error);

// Whether the folder has instrumented programs, and `make` would rebuild none of them.
bool switch_leaves_programs(char *const *make);

// Here and in all folders below.
void switch_remove_stamps(void);
