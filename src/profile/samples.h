// Where within functions the time went, merged over the run.
#pragma once

#include "profile/profile.h"

// The own time of libraries and the kernel lies at the user's call instruction that led there.
typedef struct {
    const CallPath *path; // that got the time, or for SAMPLE_CALL that made the call
    const Module *module; // NULL when the place is unknown
    uint64_t address;
    ProfileSampleKind kind;
    uint64_t count;
    uint64_t ns;
    // What the instruction called or caused: a function, a library, the kernel, a wait. NULL for
    // the function's own work, and in format 1.
    const CallPath *callee;
} Sample;

// One Sample * per distinct path, module, address, kind and callee, ordered by module and address.
// Each call reads the files again. The caller unrefs the array.
GPtrArray *profile_read_samples(Profile *profile);
