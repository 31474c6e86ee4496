// This process as a rank: how far it has got in its job, and what it sent to whom.
#pragma once

#include "format/mpi_interface.h"

typedef struct {
    uint64_t messages, bytes;
} Flow;

typedef struct {
    ProfileJob record;
    uint32_t rank, ranks; // `ranks` is 0 until MPI has started
    bool is_paused;       // by MPI_Pcontrol
    // By rank. Pages are touched only for the ranks that this one talks to.
    struct {
        Flow to, fetched;
    } * peers;
} Job;

extern Job job __attribute__((visibility("hidden")));

// Whether a peer, as in ProfwrapTraffic, is a rank of the job.
static inline bool job_has_peer(uint32_t peer)
{
    return peer - 1 < job.ranks;
}

// Adds to a counter that the MPI calls of several threads share.
static inline void job_add(uint64_t *counter, uint64_t amount)
{
    if (profwrap_mpi.is_concurrent)
        __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
    else
        *counter += amount;
}

static inline void flow_add_message(Flow *flow, uint64_t bytes)
{
    job_add(&flow->messages, 1);
    job_add(&flow->bytes, bytes);
}

void job_note_first_step(void);
