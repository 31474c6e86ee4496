// Chooses the variables that the profiler's flags are appended to.
#pragma once

#include "makefile/steps.h"

// What a set of flags is for.
typedef enum { SLOT_C, SLOT_CXX, SLOT_FORTRAN, SLOT_LINK, SLOT_COUNT } Slot;

typedef struct {
    const char *name;     // for --flags=NAME
    const char *variable; // the usual one, and the end of the name of ours
    const char *noun;     // "C compile"
    unsigned language;    // enum profiler_fact; 0 for the link
    const char *sample;   // an input file
} SlotInfo;

extern const SlotInfo slot_info[SLOT_COUNT];

// Whether the command needs that set.
bool slot_serves(Slot slot, const Command *command);

typedef struct {
    const char *variable; // reaches each of those commands once; NULL if there are none
    char *query;          // what else decides the flags, as in "$(CC) $(CFLAGS)"
    unsigned count;       // of commands
} Append;

typedef struct {
    const char *makefile;
    Append appends[SLOT_COUNT];
} FilePlan;

// An array of FilePlan, with the top Makefile's first. If appending cannot reach every compile and
// link, now and with other variables on make's command line, fails with the obstacle as the
// message.
GArray *plan_appends(const Steps *steps, GError **obstacle);
