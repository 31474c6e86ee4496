// How evenly the ranks, or the threads, share each function's time. A rank or thread is a lane.
#pragma once

#include "analysis/work.h"

typedef enum { LANES_RANKS, LANES_THREADS, LANE_KINDS } LaneKind;

// How one time varies over the lanes. Every rank that was read counts, with 0 if it never called
// the function, since it then waits for the rest. Threads often have different jobs, so only those
// count that spent time in it.
typedef struct {
    uint64_t min_ns;
    uint64_t max_ns;
    uint64_t sum_ns;
    uint32_t count;
    uint32_t slowest; // the lane that had max_ns
} Spread;

uint64_t spread_mean_ns(const Spread *spread);

typedef struct {
    const Function *function;
    Spread self;
    Spread total;
    // By how much the slowest lane's self time exceeds the mean. It is 0 if that is negligible, and
    // for a function that is not busy.
    uint64_t excess_ns;
    bool is_rough;        // sampling alone could cause such an excess
    uint32_t place;       // in Balance.ranking, from 1
    uint64_t *ns_by_lane; // its self time, if it is among Balance.hottest
} Imbalance;

typedef struct {
    GPtrArray *lanes;       // the first Thread * of each
    Imbalance *by_function; // by the function's index
    // Imbalance * of every function: the clear excesses, then the rough, then the longest times.
    GPtrArray *ranking;
    GPtrArray *hottest; // Imbalance * of the few functions with the most work
} Balance;

// Reads the run's files again, for a Balance of each kind.
void balances_find(const Work *work, Balance balances[LANE_KINDS]);
void balance_clear(Balance *balance);

// The rank of a process, or -1 if it is outside the job. A run that is no MPI job is rank 0.
int process_rank(const Profile *profile, const Process *process);
