// How a program's time changes over several runs, with their ranks, threads or problem size.
#pragma once

#include "analysis/growth.h"
#include "analysis/repeats.h"

typedef struct {
    Repeats *repeats;
    GHashTable
        *parameters; // name -> double *: "ranks", "threads", and each NAME=NUMBER of its label
    double wall_ns;
    // Against the run with the fewest threads, among those of its own label if they differ in that.
    double speedup;
    double efficiency; // NAN where only the problem's size differs
} ScalingRun;

typedef struct {
    GArray *runs; // ScalingRun, by rising threads, then by their label's numbers
    // The names of the parameters that every run has, and that differ: the labels' first.
    GPtrArray *parameters;
} Scaling;

// The Analysis * must outlive the result.
Scaling *scaling_new(const GPtrArray *analyses);
void scaling_free(Scaling *scaling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scaling, scaling_free)

// NAN if the run has no such parameter.
double scaling_parameter(const ScalingRun *run, const char *name);

// The names of the functions of any run, each once. The caller unrefs the array.
GPtrArray *scaling_function_names(const Scaling *scaling);

// A function that more threads did not speed up in proportion. Times are its slowest thread's.
typedef struct {
    const char *name;
    double first_ns, last_ns;
    double lost_ns; // `last_ns` less what perfect scaling would have left of `first_ns`
} Straggler;

// From the run with the most threads and its base, which are returned too; no Straggler if all
// have as many. The caller unrefs the array.
GArray *scaling_stragglers(const Scaling *scaling, const ScalingRun **first,
                           const ScalingRun **last);

// How many different values a parameter has.
unsigned scaling_count_sizes(const Scaling *scaling, const char *parameter);

typedef struct {
    const char *name;
    Growth growth;
    double at_largest; // measured at the largest size
    double predicted;
} FunctionGrowth;

// Fits FIGURE_SELF for the hot functions, or FIGURE_CALLS for the often called. Over ranks or
// threads the figure is that of one of them, on average. The greatest prediction comes first. The
// caller unrefs the array of FunctionGrowth.
GArray *scaling_growths(const Scaling *scaling, const char *parameter, Figure figure, double size);
