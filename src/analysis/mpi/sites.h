// What some ranks recorded at each site that can wait: one MPI call in the source, reached by one
// call path. See format/job_format.h for the records.
#pragma once

#include "profile/profile.h"

enum { LENGTH_CLASSES = 32 };

// The timed calls of one class of sizes.
typedef struct {
    double calls, ns;
    double shortest_ns;   // of any call, on any rank
    double least_mean_ns; // of any rank
} SizeTimes;

typedef struct {
    double calls, ns;
    GHashTable *lead_ups; // the CallPath * that ran before them -> double *, in ns; may be NULL
} LengthTimes;

// One rank's part in a site.
typedef struct {
    const Process *process;
    double calls, ns; // of its timed calls, or of all its polls
    uint32_t peer;    // or PROFILE_NONE
    int32_t tag;
} SiteRank;

typedef struct {
    const CallPath *path;
    uint64_t address;
    ProfileMpiRole role;
    SizeTimes sizes[SIZE_CLASSES];
    LengthTimes lengths[LENGTH_CLASSES];
    SiteRank slowest;  // with the most time
    SiteRank quickest; // with the least time for each call
    SiteRank current;  // private
} Site;

// Returns an array of Site *, which the caller unrefs.
GPtrArray *sites_read(Profile *profile, const Process *const *processes, unsigned count);

static inline bool site_equal(const Site *one, const Site *other)
{
    return one->path == other->path && one->address == other->address;
}
