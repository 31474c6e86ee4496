// A run, and all that is derived from it. The report only draws what it finds here.
//
//     work.h        the time that is ranked, and what is set apart (idle.h)
//     balance.h     how evenly ranks and threads share it
//     call_graph.h  callers and callees
//     timeline.h    all that over time, and the main loop
//     usage.h       the kernel's totals: CPU time, page faults, peak memory
//     memory.h      allocations and live bytes
//     mpi/          efficiency, who waits for whom, and the sizes of messages
//     openmp.h      parallel regions, and the serial code between them
//     locks.h       who waited for a lock, and who held it
//     sampling.h    what a sampled time can be trusted with
//     notices.h     what is missing or doubtful
//     findings/     why the run is slow
//     repeats.h     figures by name and repeat, with their spread (estimate.h), for the next two
//     comparison.h  what changed from one run to another, and whether that is a fault (gate.h)
//     scaling.h     speed-up over several runs, and how functions grow (growth.h)
#pragma once

#include "analysis/balance.h"
#include "analysis/mpi/efficiency.h"
#include "analysis/openmp.h"
#include "analysis/timeline.h"
#include "loops/annotation.h"
#include "profile/selection.h"

typedef struct {
    ProfileOptions reading; // without a visitor
    bool with_idle;         // set nothing apart
} AnalysisOptions;

typedef struct {
    Profile *profile;
    Work *work;
    Balance balances[LANE_KINDS]; // see analysis_balance
    Annotation *annotation;       // see analysis_annotation
    char *name;                   // what the user calls the run
    bool is_packed;
    char **paths; // what was read, and how
    AnalysisOptions options;
    MpiWaits *mpi_waits;           // see analysis_mpi_waits
    MpiEfficiency *mpi_efficiency; // of the whole run
    Openmp *openmp;                // see analysis_openmp
    const Function *openmp_phase;
    Timeline *timeline; // see analysis_timeline
} Analysis;

// Reads a run as profile_load does.
Analysis *analysis_load(const char *run, const AnalysisOptions *options, GError **error);

// Reads `count` runs of a selection as one.
Analysis *analysis_load_selected(const Selection *selection, unsigned first, unsigned count,
                                 const AnalysisOptions *options, GError **error);

// Reads one repeat of a run again, counted from 1. NULL if it left nothing readable.
Analysis *analysis_load_repeat(const Analysis *whole, unsigned repeat);

// The same for one rank.
Analysis *analysis_load_rank(const Analysis *whole, int rank);

void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

// The first call reads the run's files again.
const Balance *analysis_balance(Analysis *analysis, LaneKind kind);

// The time of each line and loop. The first call reads the samples and the debug information.
Annotation *analysis_annotation(Analysis *analysis);

// The first call reads the ranks' files again.
const MpiWaits *analysis_mpi_waits(Analysis *analysis);

// Of the whole run or, unless `phase` is NULL, of the time within that function.
MpiEfficiency analysis_mpi_efficiency(Analysis *analysis, const Function *phase);

// Likewise. The result lasts until another phase is asked for.
const Openmp *analysis_openmp(Analysis *analysis, const Function *phase);

// MPI's and OpenMP's together, each from 0 to 1: parallel = load_balance * communication. Serial
// code counts as imbalance among a team, and its forks, joins and locks as communication.
typedef struct {
    bool has_mpi, has_openmp;
    double parallel, load_balance, communication;
    MpiEfficiency mpi;
    OpenmpEfficiency openmp;
} Efficiency;
Efficiency analysis_efficiency(Analysis *analysis, const Function *phase);

// NULL if the run has no time axis. The first call reads the run's files again.
const Timeline *analysis_timeline(Analysis *analysis);
