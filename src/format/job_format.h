// The chunks of an MPI rank.
#pragma once

#include <stdint.h>

typedef enum {
    JOB_INITIALIZING = 1, // in MPI_Init, or in opening its first session
    JOB_RUNNING,
    JOB_FINALIZING,
    JOB_FINALIZED,
    JOB_ABORTED, // called MPI_Abort with `abort_code`
} ProfileJobStage;

typedef enum {
    JOB_PAUSED = 1,  // MPI_Pcontrol(0) kept some calls out of the profile
    JOB_UNNAMED = 2, // the launcher gave the job no identity, so this rank is a run of its own
} ProfileJobFlags;

// CHUNK_JOB: a process of a job, and how far it got; its stage is 0 if it never started MPI.
// Format 1 has only the first four fields, and no chunk for such a process.
typedef struct {
    uint32_t stage;
    uint32_t flags;
    int32_t abort_code;
    uint32_t reserved;
    // Nodes' clocks differ. Processes with the same `clock` read the same monotonic clock, which
    // showed `clock_start_ns` when this one started.
    uint64_t clock;
    uint64_t clock_start_ns;
    // Times since that start, and 0 if not reached.
    uint64_t running_from_ns;  // the end of MPI_Init
    uint64_t running_until_ns; // the start of MPI_Finalize
    uint64_t first_step_ns;    // the end of the first step, which all ranks reach together
} ProfileJob;

// The name of the call in which a plain program under prof-run gets its MPI wrappers.
#define MPI_LOADING_WRAPPERS "(loading MPI wrappers)"

// CHUNK_MESSAGES is an array of these: the point-to-point and one-sided transfers that this
// process started. Ranks are those of MPI_COMM_WORLD.
typedef struct {
    uint32_t from;
    uint32_t to;
    uint64_t messages;
    uint64_t bytes;
} ProfileMessages;

// The chunks from here on belong to a thread.

// In what way an MPI function can wait for other ranks.
typedef enum {
    ROLE_LOCAL,      // it cannot
    ROLE_POINT,      // for one rank: a blocking send, receive or probe
    ROLE_COMPLETION, // for requests: MPI_Wait and its kin
    ROLE_POLL,       // by being called again and again: MPI_Test and MPI_Iprobe
    ROLE_COLLECTIVE, // for a group of ranks
} ProfileMpiRole;

// Class 0 is 0 bytes, and class N is from 2^(N-1) to 2^N - 1 bytes. The last has no upper end.
enum { SIZE_CLASSES = 40 };

// CHUNK_MPI_SIZES: for each node of an MPI call, a record for each class of sizes that it met.
typedef struct {
    uint32_t node;
    uint16_t role;
    uint16_t size_class;
    // The messages that it sent or posted a receive for. A collective counts its larger buffer.
    uint64_t messages;
    uint64_t bytes;
    // Those of its calls that were timed and could wait, by the bytes that they completed.
    uint64_t timed_calls;
    uint64_t timed_ns;
    uint64_t shortest_ns;
    // The rank and the tag that the node spent most of its time on, if one had most. Else, any.
    uint32_t peer; // or PROFILE_NONE
    int32_t tag;
} ProfileMpiSizes;

// CHUNK_MPI_LEAD_UPS: what the thread did before the calls of a node that can wait, apart for
// calls of different length. Comparing the short calls with the long tells what makes a rank late.
// A lead-up is the work since the call before that could wait; calls in quick succession share one.
typedef struct {
    uint32_t node;
    uint32_t length_class; // calls of a higher class took longer
    // A stack, with the sampled time that it had in the lead-ups. Each class also has one record
    // with PROFILE_NONE here, which has the number of its calls and their own time.
    uint32_t stack;
    uint32_t reserved;
    uint64_t calls;
    uint64_t ns;
} ProfileLeadUp;

// CHUNK_MPI_STEPS: a step ends with a blocking collective that no rank of the job can leave before
// all have entered. A long run keeps an even sample of its steps, the same on every rank.
typedef struct {
    uint64_t number;
    uint64_t useful_ns; // its time outside MPI
    uint32_t node;      // of the call that ended it
    uint32_t reserved;
} ProfileStep;

// CHUNK_MPI_TRANSFERS, only in a trace: the first point-to-point messages, in order of time.
typedef struct {
    uint64_t time_ns; // since the process's start; within the call that sent or completed it
    uint64_t bytes;
    uint32_t peer;
    int32_t tag;
    uint32_t is_received;
    uint32_t reserved;
} ProfileTransfer;
