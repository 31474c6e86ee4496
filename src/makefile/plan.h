// Plans which files get a block, and which variables each appends the profiler's flags to.
#pragma once

#include "makefile/origin.h"
#include "makefile/steps.h"
#include "makefile/survey.h"

// The most Makefiles that get a block each. With more, one block is the better edit.
enum { MAX_FILES = 4 };

// What a set of flags is for.
typedef enum { SLOT_C, SLOT_CXX, SLOT_FORTRAN, SLOT_LINK, SLOT_COUNT } Slot;

typedef struct {
    const char *name;     // for --print-flags=NAME
    const char *variable; // the usual one, and the end of the name of ours
    const char *noun;     // "C compile"
    unsigned language;    // DefinitionFact; 0 for the link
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
    const char *makefile; // or a file that all of them include
    GArray *appends;      // of Append, by slot
} FilePlan;

static inline const Append *plan_append(const FilePlan *plan, guint index)
{
    return &g_array_index(plan->appends, Append, index);
}

// What plans are made from.
typedef struct {
    const Steps *steps;
    Survey *survey;      // of all that the build reads
    OriginKind kind;     // the top Makefile's
    GHashTable *refused; // the names that must not take link flags
} Planner;

// Fails if appending cannot do for some step or goal, whatever the variables.
Planner *planner_new(const Steps *steps, OriginKind kind, GError **obstacle);
void planner_free(Planner *planner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Planner, planner_free)

// An array of FilePlan, with the top Makefile's first. Fails if appending cannot reach every
// compile and link, now and with other variables on make's command line.
GArray *plan_appends(const Planner *planner, GError **obstacle);

// Keeps later plans from the variable by which these gave the step its link flags, which may stand
// in the wrong place. False if there is none.
bool plan_refuse_link(Planner *planner, const GArray *plans, const Step *step);

// Whether the file is the project's, is of this origin, and a block at its end is safe.
bool plan_may_edit(const char *makefile, OriginKind kind, GError **obstacle);
