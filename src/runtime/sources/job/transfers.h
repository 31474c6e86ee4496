// In a trace, each point-to-point message, for the timeline's arrows. The report pairs sends with
// receives by their order, so a full list keeps its first messages and takes no more.
#pragma once

#include "format/job_format.h"
#include "runtime/base/output.h"

typedef struct {
    ProfileTransfer *all; // with ticks in place of nanoseconds
    uint32_t count;
    uint64_t call_start; // of the thread's current MPI call
} Transfers;

// `peer` is as in ProfwrapTraffic.
void transfers_add(Transfers *transfers, bool is_received, uint32_t peer, int tag, uint64_t bytes);

void transfers_write(Output *output, const Transfers *transfers);
