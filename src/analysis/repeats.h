// A run's figures by function name and by repeat, to set against those of other runs. Names stay
// the same across a rebuild. A run that prof-run did not repeat is its own single repeat.
#pragma once

#include "analysis/analysis.h"
#include "analysis/estimate.h"

// Of the functions of one name. Times are work, in nanoseconds.
typedef enum {
    FIGURE_SELF,
    FIGURE_TOTAL,
    FIGURE_BUSY, // the part of the total in which a processor did the thread's own job
    FIGURE_OWN,  // self, and the libraries and waits that it calls itself
    FIGURE_CALLS,
    FIGURE_ALLOCATIONS, // NAN unless they are known exactly
    FIGURES,
} Figure;

typedef struct {
    const Function *function; // the first of them
    Cost work;                // over all repeats
    double values[];          // by figure, then by repeat
} Namesakes;

// Of the whole run.
typedef enum {
    RUN_WALL,
    RUN_CPU,
    RUN_PREEMPTED, // summed over threads
    // The wall time without the profiler, if a processor is free for every thread: a guess, which
    // takes the threads to be held up side by side, and the least that it can be. With one thread
    // both are exact.
    RUN_UNHINDERED,
    RUN_UNHINDERED_AT_LEAST,
    RUN_FIGURES,
} RunFigure;

typedef struct {
    Analysis *analysis;
    unsigned count;
    unsigned threads;         // those of one repeat that take part in the work, over all ranks
    double *run[RUN_FIGURES]; // by repeat
    GPtrArray *all;           // Namesakes *
    GHashTable *by_name;
} Repeats;

// Reads the files of each repeat again. The analysis must outlive the result.
Repeats *repeats_new(Analysis *analysis);
void repeats_free(Repeats *repeats);

Estimate repeats_run_estimate(const Repeats *repeats, RunFigure figure);

// NULL if the run has no function of this name, which the next two take for all zeros.
const Namesakes *repeats_find(const Repeats *repeats, const char *name);
double namesakes_value(const Repeats *repeats, const Namesakes *namesakes, Figure figure,
                       unsigned repeat);
Estimate namesakes_estimate(const Repeats *repeats, const Namesakes *namesakes, Figure figure);
