// What one thread spent on each call path and in each function, with the errors of sampling.
#pragma once

#include "profile/timing.h"

// A share, or a part of one, on its path.
typedef struct {
    const Share *share;
    const CallPath *path; // NULL for the profiler's time
    uint64_t ns;
    uint64_t cpu_ns;
} Charge;

typedef struct {
    const MappedFile *mapped;
    const FileThread *recorded;
    Shares shares;
    Placement *placement;
    Timing *timing;    // see ledger_timing()
    GArray *charges;   // Charge, in the order of the shares
    GArray *paths;     // PathCost; a parent precedes its children
    GArray *functions; // FunctionCost
    TimeSplit time;
} Ledger;

Ledger *ledger_new(const MappedFile *mapped, Callers *callers, const FileThread *recorded,
                   bool with_calls);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

// The first call reads the slices.
const Timing *ledger_timing(Ledger *ledger);

ThreadCosts ledger_costs(const Ledger *ledger, const Thread *thread);

// The scratch space that a profile's ledgers share.
struct LedgerIndex *ledger_index_new(void);
void ledger_index_free(struct LedgerIndex *index);
