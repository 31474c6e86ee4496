// The few lines that end a build.
#pragma once

#include "build/inventory.h"
#include "check/verdict.h"
#include "definition/measure.h"

// A program or shared library.
typedef struct {
    const BuildFile *file;
    Verdict *verdict;
} Linked;

// What a build left.
typedef struct {
    GPtrArray *programs, *libraries; // of Linked: those that record
    GPtrArray *silent;               // of Linked: those that do not
    GPtrArray *stale;                // of BuildFile: not made the wanted way
    GPtrArray *failed;               // those of them that a compiler set out to write
    unsigned products;
    bool compiled;    // some compiler call was seen
    bool foreign;     // a program or library is for another processor
    bool lost_output; // a compiler call left no file
} Outcome;

// Adds the lines and the programs to a result whose `succeeded` is decided.
void summary_instrumented(const Inventory *inventory, const Outcome *outcome, BuildResult *result);

// Only the lines that may also explain a failed build: the calls left alone, and a better -p.
void summary_advice(const Inventory *inventory, GPtrArray *lines);

// The lines after --off.
void summary_plain(const Inventory *inventory, const Outcome *outcome, BuildResult *result);

// What to type to run a program, named by its absolute path, and to read what it records.
MeasureSteps *summary_steps(const Definition *definition, char *const *install, const char *program,
                            const Verdict *verdict);
