// The variables through which prof-wrap, the hook and the driver talk. Needs no library.
#pragma once

#include "compiler/inside.h"

// These are put back when a build clears its environment.
#define WRAP_PREFIX "PROFWRAP_WRAP_"
#define WRAP_SETUP WRAP_PREFIX "SETUP"     // from setup_encode()
#define WRAP_DRIVER WRAP_PREFIX "DRIVER"   // its path
#define WRAP_NAMES WRAP_PREFIX "NAMES"     // the programs to send to the driver
#define WRAP_HOOK WRAP_PREFIX "HOOK"       // the hook's entry in LD_PRELOAD
#define WRAP_SHIMS WRAP_PREFIX "SHIMS"     // the shims' entry in PATH
#define WRAP_SESSION WRAP_PREFIX "SESSION" // prof-wrap's folder for this build; see session.h
#define WRAP_TOOLS WRAP_PREFIX "TOOLS"     // the programs that must see stale files as old
#define WRAP_OWNER WRAP_PREFIX "OWNER"     // prof-wrap's id: its child sees them so, too
#define WRAP_REPLAY WRAP_PREFIX "REPLAY"   // for a make that is only asked; see hook/replay.c

// Keeps instrumented programs quiet when the build runs them.
#define WRAP_BUILD "PROFWRAP_BUILD"

// Without this in ASAN_OPTIONS, a program built with GCC's AddressSanitizer refuses any preload.
#define WRAP_ASAN_OPTION "verify_asan_link_order=0"

// Turns off the block in an adapted Makefile, so that nothing is added twice.
#define WRAP_BLOCK_OFF "PROFWRAP=0"
