// Where within functions the time went, merged over the run.
#pragma once

#include "profile/profile.h"

struct sample {
    const struct call_path *path;
    const struct module *module; // NULL when the place is unknown
    uint64_t address;
    enum profile_sample_kind kind;
    uint64_t count;
    uint64_t ns;
};

// One struct sample * per distinct path, module, address and kind, ordered by module and address.
// Each call reads the files again. The caller unrefs the array.
GPtrArray *profile_read_samples(struct profile *profile);
