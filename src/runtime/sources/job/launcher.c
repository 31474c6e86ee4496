#include "runtime/sources/job/launcher.h"

#include "runtime/base/hash.h"
#include "runtime/sources/calls.h"
#include "runtime/sources/job/hydra.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

// The first that fits counts: an mpirun within a batch job passes the scheduler's variables on.
static const struct Launcher {
    const char *rank;
    const char *ranks;
    const char *identity[4]; // the first must be set; together they differ from job to job
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     {"OMPI_MCA_orte_precondition_transports", "OMPI_MCA_ess_base_jobid", "PMIX_NAMESPACE"}},
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE"}},
    {"PMI_RANK", "PMI_SIZE", {HYDRA_LOCAL_RANKS}},
    {"PALS_RANKID", "PMI_SIZE", {"PALS_APID"}},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", {"FLUX_JOB_ID", "FLUX_JOB_ID_PATH"}},
    {"SLURM_PROCID",
     "SLURM_STEP_NUM_TASKS",
     {"SLURM_STEP_ID", "SLURM_JOB_ID", "SLURM_RESTART_COUNT", "SLURM_CLUSTER_NAME"}},
};

// What the launcher said at the start, before the program could change its environment.
static struct {
    uint64_t identity; // 0 if there is no launcher that we know
    int ranks;
    bool is_hydra;
} launch;

// -1 if it is not set to a number.
static int number_from(const char *variable)
{
    const char *text = secure_getenv(variable);
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : -1;
    return end != text && !*end && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

static void join(uint64_t identity, int rank, int ranks)
{
    char job[sizeof "mpi-" + 2 * sizeof identity];
    snprintf(job, sizeof job, "mpi-%016" PRIx64, identity);
    profwrap_join_job(job, rank, ranks);
}

static uint64_t identity_of(const struct Launcher *launcher)
{
    uint64_t identity = HASH_START;
    for (size_t i = 0; i < sizeof launcher->identity / sizeof *launcher->identity; i++) {
        const char *value = launcher->identity[i] ? secure_getenv(launcher->identity[i]) : NULL;
        identity = hash_text(hash_text(identity, value ? value : ""), "/");
    }
    return identity;
}

static void join_from(const struct Launcher *launcher)
{
    int rank = number_from(launcher->rank);
    launch.ranks = number_from(launcher->ranks);
    // One task is no job: it may be an interactive shell, in which every start is a run of its own.
    if (rank < 0 || rank >= launch.ranks || launch.ranks == 1)
        return;
    launch.is_hydra = strcmp(launcher->identity[0], HYDRA_LOCAL_RANKS) == 0;
    launch.identity =
        launch.is_hydra
            ? hydra_identity(number_from("PMI_FD"), number_from(HYDRA_LOCAL_RANKS) == launch.ranks)
            : identity_of(launcher);
    if (launch.identity)
        join(launch.identity, rank, launch.ranks);
}

void launcher_join(void)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        if (secure_getenv(launchers[i].rank) && secure_getenv(launchers[i].identity[0])) {
            join_from(&launchers[i]);
            break;
        }
    }
}

void launcher_join_after_init(int rank, int ranks, void (*share)(uint64_t *number))
{
    uint64_t identity = launch.identity;
    if (!identity || launch.ranks != ranks) {
        getentropy(&identity, sizeof identity);
        if (ranks > 1)
            share(&identity);
    } else if (launch.is_hydra) {
        identity = hydra_identity_after_init(identity);
    }
    join(identity, rank, ranks);
}
