// How much of each MPI call's time is waiting for other ranks, and for which function of theirs.
// It is estimated from one ordinary run: see transfer.h for the time, and causes.h for the cause.
#pragma once

#include "profile/profile.h"

// The waiting at one call in the source, reached by one path.
typedef struct {
    const CallPath *path;  // of the MPI call
    uint64_t ns;           // summed over the ranks
    uint64_t uneven_ns;    // of that, for ranks that had more to do since their last wait
    int waiting_rank;      // the one that waited most
    int late_rank;         // the one that it waited for; -1 if unknown, or if that varies
    const CallPath *cause; // where the late rank was meanwhile; NULL if unknown
    double cause_ratio;    // how many times as long it was there as those who wait had been
} MpiWait;

typedef struct {
    bool is_known;        // false if the run has no MPI calls with sizes, as in format 1
    GArray *waits;        // MpiWait, the longest first
    uint64_t *ns_by_path; // by the path's index; the rest of an MPI call's time is transfer
    uint64_t ns;          // of them all
} MpiWaits;

// Reads some of the run's files again. analysis_mpi_waits keeps the result.
MpiWaits *mpi_waits_find(Profile *profile);
void mpi_waits_free(MpiWaits *waits);
