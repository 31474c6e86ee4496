// Where within functions the time went, merged over the run.
#pragma once

#include "profile/profile.h"

typedef struct {
    const CallPath *path;
    const Module *module; // NULL when the place is unknown
    uint64_t address;
    ProfileSampleKind kind;
    uint64_t count;
    uint64_t ns;
} Sample;

// One Sample * per distinct path, module, address and kind, ordered by module and address.
// Each call reads the files again. The caller unrefs the array.
GPtrArray *profile_read_samples(Profile *profile);
