#include "runtime/sources/job/launcher.h"

#include "format/run_format.h"
#include "runtime/base/hash.h"
#include "runtime/output/run.h"
#include "runtime/output/writer.h"
#include "runtime/sources/calls.h"
#include "runtime/sources/job/hydra.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

// A requeued job keeps its id and counts its steps from 0 again.
#define SLURM_JOB "SLURM_JOB_ID", "SLURM_RESTART_COUNT", "SLURM_CLUSTER_NAME"

typedef struct {
    const char *rank, *ranks; // the variables that give these; NULL if only MPI can tell
    const char *identity[5];  // the first must be set; together they differ from job to job
    // For a job on one node: how many ranks are on this node, and one more part of the identity.
    const char *local_ranks, *local_identity;
    const char *terminal;   // is set if the task was given one
    bool asks_proxy;        // the identity is that of the process at the other end of PMI_FD
    bool must_be_inherited; // every process sets it for its own children
} Launcher;

// The first that fits counts: an mpirun within a batch job passes the scheduler's variables on.
static const Launcher launchers[] = {
    // Open MPI 4.
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
     .identity = {"OMPI_MCA_orte_precondition_transports", "OMPI_MCA_ess_base_jobid",
                  "PMIX_NAMESPACE"}},
    // Open MPI 5 names a job by mpirun's host and pid, which containers repeat.
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", .identity = {"PMIX_NAMESPACE"},
     .local_ranks = "OMPI_COMM_WORLD_LOCAL_SIZE", .local_identity = "PMIX_SERVER_URI4"},
    // Hydra.
    {"PMI_RANK", "PMI_SIZE", .identity = {"MPI_LOCALNRANKS"}, .local_ranks = "MPI_LOCALNRANKS",
     .asks_proxy = true},
    {"PALS_RANKID", "PMI_SIZE", .identity = {"PALS_APID", SLURM_JOB}, .terminal = "SLURM_PTY_PORT"},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", .identity = {"FLUX_JOB_ID", "FLUX_JOB_ID_PATH"}},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", .identity = {"SLURM_STEP_ID", SLURM_JOB},
     .terminal = "SLURM_PTY_PORT"},
    // These serve only once MPI has started.
    {.identity = {"PROFWRAP_JOB"}},
    {.identity = {"PALS_APID", SLURM_JOB}},
    {.identity = {"PMIX_NAMESPACE"}},
    {.identity = {"PMI_FD"}, .asks_proxy = true},
    {.identity = {RUN_VARIABLE}, .must_be_inherited = true},
};

enum { LAUNCHERS = sizeof launchers / sizeof *launchers, UNKNOWN = -1 };

// What each said at the start, before the program or its MPI could change the environment.
static struct Launch {
    uint64_t identity; // 0 if it is not there
    int rank, ranks;
} launches[LAUNCHERS];

static const char *value_of(const char *variable)
{
    const char *value = variable ? secure_getenv(variable) : NULL;
    return value ? value : "";
}

static int number_from(const char *variable)
{
    const char *text = value_of(variable);
    char *end;
    long number = strtol(text, &end, 10);
    return end != text && !*end && number >= 0 && number <= INT_MAX ? (int)number : UNKNOWN;
}

static uint64_t identity_of(const Launcher *launcher, int ranks)
{
    bool on_one_node = launcher->local_ranks && number_from(launcher->local_ranks) == ranks;
    if (launcher->asks_proxy)
        return hydra_identity(number_from("PMI_FD"), on_one_node);
    uint64_t identity = HASH_START;
    for (size_t i = 0; i < sizeof launcher->identity / sizeof *launcher->identity; i++)
        identity = hash_text(hash_text(identity, value_of(launcher->identity[i])), "/");
    return on_one_node ? hash_text(identity, value_of(launcher->local_identity)) : identity;
}

static struct Launch launch_by(const Launcher *launcher)
{
    struct Launch launch = {0, number_from(launcher->rank), number_from(launcher->ranks)};
    if (*value_of(launcher->identity[0]) &&
        (!launcher->must_be_inherited || run.flags & ORIGIN_JOINED) &&
        (!launcher->ranks || (launch.rank != UNKNOWN && launch.rank < launch.ranks)))
        launch.identity = identity_of(launcher, launch.ranks);
    return launch;
}

typedef char JobName[64];

// Jobs that have the same identity take turns, from 1.
static const char *name_job(JobName name, uint64_t identity, unsigned turn)
{
    int length = snprintf(name, sizeof(JobName), "mpi-%016" PRIx64, identity);
    if (turn > 1)
        snprintf(name + length, sizeof(JobName) - length, ".%u", turn);
    return name;
}

bool launcher_join(void)
{
    const struct Launch *first = NULL;
    for (size_t i = 0; i < LAUNCHERS; i++) {
        launches[i] = launch_by(&launchers[i]);
        if (!first && launches[i].identity && launchers[i].ranks)
            first = &launches[i];
    }
    // A task of its own, or one with a terminal, may be a shell in which each start is a run.
    if (!first || first->ranks == 1 || *value_of(launchers[first - launches].terminal))
        return false;
    profwrap_join_job(name_job((JobName){0}, first->identity, 1), first->rank, first->ranks);
    return true;
}

static uint64_t identity_of_job(int ranks)
{
    for (size_t i = 0; i < LAUNCHERS; i++) {
        uint64_t identity = launches[i].identity;
        if (identity && (!launchers[i].ranks || launches[i].ranks == ranks))
            return launchers[i].asks_proxy ? hydra_identity_after_init(identity) : identity;
    }
    return 0;
}

bool launcher_join_as_rank(int rank, int ranks)
{
    uint64_t identity = ranks > 1 ? identity_of_job(ranks) : 0;
    bool is_named = identity || ranks == 1;
    if (!identity)
        getentropy(&identity, sizeof identity);
    // A rank that is taken shows an earlier job: another program in the same step, or one whose
    // launcher had the same identity. Every rank of this job finds the same.
    unsigned turn = 1;
    while (!profwrap_claim_rank(name_job((JobName){0}, identity, turn), rank, ranks))
        turn++;
    return is_named;
}
