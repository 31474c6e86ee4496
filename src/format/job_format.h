// The chunks of an MPI rank, and those of PAPI counters.
#pragma once

#include <stdint.h>

typedef enum {
    JOB_INITIALIZING = 1, // in MPI_Init
    JOB_RUNNING,
    JOB_FINALIZING,
    JOB_FINALIZED,
    JOB_ABORTED, // called MPI_Abort with `abort_code`
} ProfileJobStage;

typedef enum {
    JOB_PAUSED = 1, // MPI_Pcontrol(0) kept some calls out of the profile
} ProfileJobFlags;

// CHUNK_JOB: how far the process got. One that never called MPI_Init has none.
typedef struct {
    uint32_t stage;
    uint32_t flags;
    int32_t abort_code;
    uint32_t reserved;
} ProfileJob;

// CHUNK_MESSAGES is an array of these: the point-to-point and one-sided transfers that this
// process started. Ranks are those of MPI_COMM_WORLD.
typedef struct {
    uint32_t from;
    uint32_t to;
    uint64_t messages;
    uint64_t bytes;
} ProfileMessages;

// CHUNK_COUNTER_NAMES holds the NUL-ended names of the events that the process counted, and
// precedes every CHUNK_COUNTERS.
//
// CHUNK_COUNTERS belongs to a thread. For each of its nodes it has a uint64_t per event: the count
// while that node was the innermost timed call, or this.
#define COUNTER_NOT_MEASURED UINT64_MAX
