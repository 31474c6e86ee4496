// What the rules about MPI share.
#pragma once

#include "analysis/findings/inquiry.h"

// Whether what seems to be waiting in these calls of MPI is only the jitter of their latency.
static inline bool mpi_call_is_quick(const CallPath *path)
{
    bool polls = g_str_has_prefix(path->function->name, "MPI_Test") ||
                 g_str_has_suffix(path->function->name, "probe");
    return !polls && (double)path->cost.self_ns < (double)path->cost.calls * QUICK_MESSAGE_NS;
}
