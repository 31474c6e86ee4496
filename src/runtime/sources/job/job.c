#include "runtime/sources/job/job.h"

#include "runtime/base/arena.h"
#include "runtime/base/output.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/code/modules.h"
#include "runtime/output/snapshots.h"
#include "runtime/sources/calls.h"
#include "runtime/sources/job/launcher.h"
#include "runtime/sources/job/node.h"

#include <stdio.h>

Job job;
ProfwrapMpiState profwrap_mpi = {.is_concurrent = true};

static int open_sessions;
static bool has_had_session;
static char unseen[512];

static uint64_t ns_since_start(void)
{
    return clock_ns(CLOCK_MONOTONIC) - process.start.ns;
}

static void note_clock(void)
{
    if (!job.record.clock)
        job.record.clock = node_clock_identity();
    job.record.clock_start_ns = process.start.ns;
}

void job_note_first_step(void)
{
    job.record.first_step_ns = ns_since_start();
}

void profwrap_mpi_wrappers_are_at(const char *begin, const char *end)
{
    modules_add_wrappers((uintptr_t)begin, (uintptr_t)end);
}

void profwrap_mpi_opening(void)
{
    if (!job.record.stage)
        job.record.stage = JOB_INITIALIZING;
}

static void start_running(int rank, int ranks)
{
    job.peers = pages_map(ranks * sizeof *job.peers);
    job.rank = rank;
    job.ranks = job.peers ? ranks : 0;
    note_clock();
    if (!launcher_join_as_rank(rank, ranks))
        job.record.flags |= JOB_UNNAMED;
    job.record.running_from_ns = ns_since_start();
    profwrap_snapshot();
    job.record.running_from_ns = ns_since_start();
}

void profwrap_mpi_opened(ProfwrapMpiOpening what, int rank, int ranks, bool is_concurrent)
{
    if (what == OPEN_WORLD) {
        profwrap_mpi.has_world = true;
    } else {
        __atomic_fetch_add(&open_sessions, 1, __ATOMIC_RELAXED);
        has_had_session = true;
    }
    profwrap_mpi.is_concurrent = is_concurrent || has_had_session;
    job.record.stage = JOB_RUNNING;
    job.record.running_until_ns = 0;
    static bool has_started;
    if (!__atomic_exchange_n(&has_started, true, __ATOMIC_RELAXED))
        start_running(rank, ranks);
}

void profwrap_mpi_closing(ProfwrapMpiOpening what)
{
    if (what == OPEN_WORLD)
        profwrap_mpi.has_world = false;
    else
        __atomic_fetch_sub(&open_sessions, 1, __ATOMIC_RELAXED);
    if (profwrap_mpi.has_world || open_sessions > 0 || job.record.stage != JOB_RUNNING)
        return;
    job.record.stage = JOB_FINALIZING;
    job.record.running_until_ns = ns_since_start();
    // The call need not return: if one rank fails, the launcher may kill all the others outright.
    static bool has_saved;
    if (!__atomic_exchange_n(&has_saved, true, __ATOMIC_RELAXED))
        profwrap_snapshot();
}

void profwrap_mpi_closed(void)
{
    if (job.record.stage == JOB_FINALIZING)
        job.record.stage = JOB_FINALIZED;
}

// In a job's first second, the other ranks have saved next to nothing. They are about to, as this
// one would have, so they get that moment before the launcher kills them.
static void await_early_snapshots(void)
{
    enum { LONGEST_US = 500000, GRACE_US = 100000 };
    uint64_t until_due_us = snapshots_ns_until_due() / 1000;
    if (job.ranks > 1 && ns_since_start() < NS_PER_SECOND)
        usleep((until_due_us < LONGEST_US ? until_due_us : LONGEST_US) + GRACE_US);
}

void profwrap_mpi_aborting(int code)
{
    if (job.record.stage == JOB_ABORTED)
        return;
    job.record.abort_code = code;
    job.record.stage = JOB_ABORTED;
    profwrap_snapshot();
    await_early_snapshots();
}

void profwrap_mpi_pcontrol(int level)
{
    enum { OFF, ON, FLUSH };
    if (level == OFF || level == ON)
        job.is_paused = level == OFF;
    else if (level == FLUSH)
        profwrap_snapshot();
}

void profwrap_mpi_prepare(void (*function)(void))
{
    static const ProfwrapCallee preparing = {MPI_LOADING_WRAPPERS, NODE_MPI};
    ProfwrapCall *call = profwrap_call_begin(&preparing, PROFWRAP_HERE);
    function();
    profwrap_call_end(call, 0, 0);
}

void profwrap_mpi_unseen(const char *cause)
{
    snprintf(unseen, sizeof unseen, "The program's MPI calls are not recorded, since %s", cause);
}

static void write_flow(Output *output, uint32_t from, uint32_t to, Flow flow)
{
    ProfileMessages record = {from, to, flow.messages, flow.bytes};
    if (flow.messages)
        output_write(output, &record, sizeof record);
}

static void write_job(Output *output)
{
    if (*unseen)
        output_text_chunk(output, CHUNK_NOTICE, unseen);
    if (job.record.flags & JOB_UNNAMED)
        output_text_chunk(output, CHUNK_NOTICE,
                          "The launcher gave this job no identity, so each rank is a run of its "
                          "own. Set PROFWRAP_JOB to a name for all ranks, and they form one.");
    if (!job.record.stage && !job.record.clock)
        return;
    output_begin_chunk(output, CHUNK_JOB, sizeof job.record);
    output_write(output, &job.record, sizeof job.record);
    output_end_chunk(output);
    if (!job.ranks)
        return;
    output_begin_chunk(output, CHUNK_MESSAGES, sizeof(ProfileMessages));
    for (uint32_t rank = 0; rank < job.ranks; rank++) {
        write_flow(output, job.rank, rank, job.peers[rank].to);
        write_flow(output, rank, job.rank, job.peers[rank].fetched);
    }
    output_end_chunk(output);
}

static void join_launchers_job(void)
{
    if (launcher_join())
        note_clock();
}

static void forget_parent(void)
{
    job = (Job){.record.clock = job.record.clock};
    job.record.clock_start_ns = process.start.ns;
}

SOURCE(job, .constructed = join_launchers_job, .fork = forget_parent, .write = write_job);
