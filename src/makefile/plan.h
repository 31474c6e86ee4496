// Chooses the variables that the profiler's flags are appended to.
#pragma once

#include "makefile/origin.h"
#include "makefile/steps.h"

// The most Makefiles that get a block each. With more, one hook in the top one is the better edit.
enum { MAX_FILES = 4 };

// What a set of flags is for.
typedef enum { SLOT_C, SLOT_CXX, SLOT_FORTRAN, SLOT_LINK, SLOT_COUNT } Slot;

typedef struct {
    const char *name;     // for --print-flags=NAME
    const char *variable; // the usual one, and the end of the name of ours
    const char *noun;     // "C compile"
    unsigned language;    // enum profiler_fact; 0 for the link
    const char *sample;   // an input file
} SlotInfo;

extern const SlotInfo slot_info[SLOT_COUNT];

// One line of a block.
typedef struct {
    Slot slot;
    const char *variable; // reaches each of its commands once
    char *query;          // what else decides the flags, as in "$(CC) $(CFLAGS)"
    unsigned count;       // of commands
    bool strays;          // link flags, in a variable that reaches compiles too
} Append;

typedef struct {
    const char *makefile;
    GArray *appends; // of Append, by slot: one for each language, and as many as the links need
} FilePlan;

static inline const Append *plan_append(const FilePlan *plan, guint index)
{
    return &g_array_index(plan->appends, Append, index);
}

// An array of FilePlan, with the top Makefile's first. If appending cannot reach every compile and
// link, now and with other variables on make's command line, fails with the obstacle as the
// message.
GArray *plan_appends(const Steps *steps, GError **obstacle);

// Whether the file is the project's, is of this origin, and a block at its end is safe.
bool plan_may_edit(const char *makefile, OriginKind kind, GError **obstacle);
