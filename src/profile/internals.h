// What the files of this folder keep while they merge a run. Each uses only those below it.
//
//     load.c       reads each file in turn
//     tally.c      adds the threads' costs up
//     values.c     gives the values of metrics to paths, threads and processes
//     ledger.c     what one thread spent on each path and in each function, with its errors
//     timing.c     when each share was spent, to narrow it to a period
//     placement.c  finds the paths of a thread's stacks and sites, and divides calls among them
//     callers.c    who calls the functions that have only a counter
//     shares.c     divides a thread's time among its stacks and sites
//     tree.c       the merged call paths
//     catalog.c    gives modules and functions one identity across files
//     file.c       checks one file, and presents it in today's format
#pragma once

#include "profile/pair_map.h"
#include "profile/profile.h"

typedef struct ProfileInternals {
    GStringChunk *strings;
    GHashTable *notices;
    // Once the run is merged, nothing is added: a file that is visited again may have changed.
    bool merged;
    struct Catalog *catalog;
    PairMap paths; // parent and function -> CallPath *
    struct LedgerIndex *ledger_index;
} ProfileInternals;
