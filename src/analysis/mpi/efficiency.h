// The POP efficiencies of an MPI job (co-design.pop-coe.eu/metrics), each from 0 to 1:
//
//     parallel = load_balance * communication      communication = serialisation * transfer
//
// A rank's time is useful when it is outside MPI, between the end of MPI_Init and the start of
// MPI_Finalize; the profiler's own is left out. Load balance is taken step by step, so an imbalance
// that moves from rank to rank lowers it too. A step ends with a blocking collective of all ranks;
// between those, the waiting counts that is for ranks with more work (MpiWait.uneven_ns).
#pragma once

#include "analysis/mpi/waits.h"
#include "analysis/work.h"

typedef struct {
    unsigned ranks;       // 0 if the run is no MPI job; every figure is then 1
    uint64_t span_ns;     // the time that is judged
    double parallel;      // the mean useful time / the span
    double load_balance;  // the mean useful time / the greatest in each step
    double communication; // the latter / the span
    double total_balance; // the mean useful time / the greatest of any rank, as if in one step
    bool has_split;       // false if the waits are unknown, and so these two:
    double serialisation; // what `communication` would be on a network that took no time
    double transfer;
} MpiEfficiency;

// Of the whole run or, unless `phase` is NULL, of the time within that function.
MpiEfficiency mpi_efficiency(const Work *work, const MpiWaits *waits, const Function *phase);
