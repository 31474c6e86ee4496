#include "runtime/sources/job/mpi_calls.h"

#include "runtime/base/arena.h"
#include "runtime/base/output.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/output/snapshots.h"
#include "runtime/record/frames.h"
#include "runtime/sources/calls.h"
#include "runtime/sources/io/timed.h"
#include "runtime/sources/job/launcher.h"

#include <string.h>

static ProfileJob job;
bool mpi_is_concurrent = true;
static bool paused;
static uint32_t own_rank, job_ranks;

// By rank. Pages are touched only for the ranks that this one talks to.
static struct Peer {
    struct Flow {
        uint64_t messages, bytes;
    } to, from;
} * peers;

// What the thread's current MPI call has yet to learn or to hand on.
static __thread struct {
    const ProfwrapCallee *fortran_callee;
    ProfwrapCall *fortran_call;
    ProfwrapCall *file_call;
    File *file;
    ProfileFileOperation file_operation;
    uint64_t file_bytes;
} current __attribute__((tls_model("initial-exec")));

ProfwrapCall *profwrap_mpi_begin(const ProfwrapCallee *callee, void *here)
{
    if (__builtin_expect(!paused, 1) || strcmp(callee->name, "MPI_Pcontrol") == 0)
        return profwrap_call_begin(callee, here);
    job.flags |= JOB_PAUSED;
    io_muted++;
    return PAUSED_CALL;
}

ProfwrapCall *profwrap_mpi_begin_fortran(const ProfwrapCallee *callee, void *here)
{
    ProfwrapCall *call = profwrap_mpi_begin(callee, here);
    if (call && call != PAUSED_CALL) {
        current.fortran_callee = callee;
        current.fortran_call = call;
    }
    return call;
}

ProfwrapCall *profwrap_mpi_fortran_call(const ProfwrapCallee *callee)
{
    ProfwrapCall *call = current.fortran_call;
    if (!call || (callee != current.fortran_callee &&
                  strcmp(callee->name, current.fortran_callee->name) != 0))
        return NULL;
    current.fortran_call = NULL;
    return call;
}

void profwrap_mpi_end(ProfwrapCall *call)
{
    if (!call)
        return;
    if (call == PAUSED_CALL) {
        io_muted--;
        return;
    }
    current.fortran_call = NULL;
    uint64_t ticks = profwrap_call_end(call, 0, 0);
    if (current.file_call == call) {
        current.file_call = NULL;
        file_add_call(current.file, current.file_operation, ticks, current.file_bytes);
    }
}

static void add(uint64_t *counter, uint64_t amount)
{
    if (mpi_is_concurrent)
        __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
    else
        *counter += amount;
}

static void add_message(struct Flow *flow, uint64_t bytes)
{
    add(&flow->messages, 1);
    add(&flow->bytes, bytes);
}

static Node *node_of(const ProfwrapCall *call)
{
    return frame_edge(HOOK_STATE.thread, (const Frame *)call);
}

uint64_t *profwrap_mpi_bytes_in(ProfwrapCall *call)
{
    return &node_of(call)->bytes_in;
}

void profwrap_mpi_count(ProfwrapCall *call, const ProfwrapTraffic *traffic)
{
    Node *node = node_of(call);
    node->bytes_out += traffic->sent;
    // Another thread may be completing a receive that this call path posted.
    if (traffic->received)
        add(&node->bytes_in, traffic->received);
    if (peers && traffic->to && traffic->to <= job_ranks)
        add_message(&peers[traffic->to - 1].to, traffic->sent);
    if (peers && traffic->from && traffic->from <= job_ranks)
        add_message(&peers[traffic->from - 1].from, traffic->received);
    if (traffic->file) {
        current.file_call = call;
        current.file = files_by_name(traffic->file);
        current.file_bytes = traffic->sent + traffic->received;
        current.file_operation = traffic->file_operation;
    }
}

bool profwrap_mpi_is_concurrent(void)
{
    return mpi_is_concurrent;
}

void profwrap_mpi_control(int level)
{
    enum { OFF, ON, FLUSH };
    if (level == OFF || level == ON)
        paused = level == OFF;
    else if (level == FLUSH)
        profwrap_snapshot();
}

// In a job's first second, the other ranks have saved next to nothing. They are about to, as this
// one would have, so they get that moment before the launcher kills them.
static void await_early_snapshots(void)
{
    enum { LONGEST_US = 500000, GRACE_US = 100000 };
    uint64_t until_due_us = elapsed(clock_ticks(), snapshots.due_tick) / NOMINAL_TICKS_PER_US;
    if (job_ranks > 1 && clock_ns(CLOCK_MONOTONIC) - process.start.ns < NS_PER_SECOND)
        usleep((until_due_us < LONGEST_US ? until_due_us : LONGEST_US) + GRACE_US);
}

bool profwrap_mpi_reach(ProfileJobStage stage, int abort_code)
{
    if (job.stage >= stage)
        return false;
    job.abort_code = abort_code;
    job.stage = stage;
    // Neither call need return: if one rank fails, the launcher may kill all the others outright.
    if (stage == JOB_FINALIZING || stage == JOB_ABORTED)
        profwrap_snapshot();
    if (stage == JOB_ABORTED)
        await_early_snapshots();
    return true;
}

bool profwrap_mpi_has_world(void)
{
    return peers != NULL;
}

void profwrap_mpi_started(int rank, int ranks, bool is_concurrent, void (*share)(uint64_t *number))
{
    own_rank = rank;
    job_ranks = ranks;
    mpi_is_concurrent = is_concurrent;
    peers = pages_map(ranks * sizeof *peers);
    launcher_join_after_init(rank, ranks, share);
    profwrap_snapshot();
}

static void write_flow(Output *output, uint32_t from, uint32_t to, struct Flow flow)
{
    ProfileMessages record = {from, to, flow.messages, flow.bytes};
    if (flow.messages)
        output_write(output, &record, sizeof record);
}

static void write_job(Output *output)
{
    if (!job.stage)
        return;
    output_begin_chunk(output, CHUNK_JOB, sizeof job);
    output_write(output, &job, sizeof job);
    output_end_chunk(output);
    if (!peers)
        return;
    output_begin_chunk(output, CHUNK_MESSAGES, sizeof(ProfileMessages));
    for (uint32_t rank = 0; rank < job_ranks; rank++) {
        write_flow(output, own_rank, rank, peers[rank].to);
        write_flow(output, rank, own_rank, peers[rank].from);
    }
    output_end_chunk(output);
}

static void forget_parent(void)
{
    job = (ProfileJob){0};
    peers = NULL;
}

SOURCE(job, .constructed = launcher_join, .fork = forget_parent, .write = write_job);
