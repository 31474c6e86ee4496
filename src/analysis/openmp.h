// OpenMP's parallel regions, and the serial code between them. Times are summed over threads.
#pragma once

#include "analysis/lateness.h"

// Where the time of the teams went. team_ns = work_ns + imbalance_ns + scheduling_ns.
typedef struct {
    uint64_t entries;
    uint64_t tasks;
    unsigned threads; // in the largest team
    uint64_t wall_ns; // of the thread that opened it
    uint64_t team_ns;
    uint64_t work_ns;
    uint64_t imbalance_ns;  // waiting at each barrier for the thread with the most work
    uint64_t scheduling_ns; // what even that one waited: for forks, joins, tasks and locks
    uint64_t lock_ns;       // of those two together, the time in waiting for locks
} TeamTime;

// A team's waiting without that for locks, which has its own account: see locks.h.
typedef struct {
    uint64_t barrier_ns, scheduling_ns;
} TeamWaits;
TeamWaits team_waits(const TeamTime *time);

typedef struct {
    UserPlace body;       // "solve [OpenMP 1]", at the line of the directive
    UserPlace opener;     // "solve"
    const CallPath *path; // the opening call that took the most time; may be NULL
    bool is_nested;       // its time is also work of the region around it
    TeamTime time;
    Lateness lateness;
} ParallelRegion;

// A function that ran outside all regions while the team had nothing to do.
typedef struct {
    const Function *function; // the user's, with its library calls and I/O; or the root's
    uint64_t ns;
    uint64_t idle_ns; // of the other threads, meanwhile
} SerialCode;

typedef struct {
    GArray *regions; // of ParallelRegion, the longest first
    GArray *serial;  // of SerialCode, likewise
    TeamTime total;  // without the nested regions
    // Each process's time outside MPI, times its largest team unless that is 1; and of that, the
    // part in which threads belonged to no team.
    uint64_t capacity_ns, serial_idle_ns;
} Openmp;

// Only what ran in or beneath `within`, unless that is NULL.
Openmp *openmp_of(Profile *profile, const Function *within);
void openmp_free(Openmp *openmp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Openmp, openmp_free)

// From 0 to 1; `parallel` is the product of the others. A hybrid run's parallel efficiency is this
// one times MPI's. All are 1 without a region.
typedef struct {
    double parallel, serial, load_balance, scheduling;
} OpenmpEfficiency;
OpenmpEfficiency openmp_efficiency(const Openmp *openmp);

// For a run that is narrowed to a period. Regions have no time axis, so only `parallel` is known,
// from how long the teams' threads worked; the others are NAN. False if there is no team.
bool openmp_efficiency_of_period(const Profile *profile, OpenmpEfficiency *efficiency);
