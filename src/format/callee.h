// How a function without hooks is named to the recorder, by the runtime's own interposers and by
// the generated MPI wrappers.
#pragma once

#include <stdint.h>

#define PROFWRAP_EXPORT __attribute__((visibility("default")))

// One per wrapped function, in static storage: its address is its identity.
typedef struct {
    const char *name;
    uint32_t kind; // NODE_MPI, NODE_IO, NODE_WAIT or NODE_REGION of format/profile_format.h
} ProfwrapCallee;

// The stack position of the function that uses this. Take it in the outermost wrapper, the one
// that the program calls, so that a tail call is charged to the function that made it.
#define PROFWRAP_HERE __builtin_dwarf_cfa()

// A call in progress.
typedef struct ProfwrapCall ProfwrapCall;
