// The sizes of the messages of each MPI call.
#pragma once

#include "profile/profile.h"

typedef struct {
    const CallPath *path;             // of the call that sent them or posted their receives
    uint64_t least_bytes, most_bytes; // the class's bounds
    uint64_t messages;                // a collective counts as one, of its larger buffer
    uint64_t bytes;
} MessageSizes;

// Reads the run's files again. Returns MessageSizes by path and rising size; the caller unrefs it.
GArray *message_sizes_find(Profile *profile);
