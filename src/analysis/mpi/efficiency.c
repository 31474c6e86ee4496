#include "analysis/mpi/efficiency.h"

#include "analysis/mpi/ranks.h"
#include "analysis/mpi/steps.h"
#include "profile/split.h"

// One rank's time, as that of its thread that is longest in MPI.
typedef struct {
    uint64_t span_ns, mpi_ns;
    uint64_t overhead_ns; // the profiler's part of the span
} RankTime;

typedef struct {
    const bool *within; // by path
    RankTime *times;    // by process
} PhaseReading;

// One job's, or summed over a run's jobs.
typedef struct {
    unsigned ranks;
    double span_ns, mean_useful_ns, most_useful_ns;
    double stepwise_useful_ns; // the sum of each step's greatest
    double mean_mpi_ns;
    double overhead_ns; // of the busiest rank, and so that by which the profiler lengthens the span
} Totals;

static RankTime time_of_rank(const Work *work, const Process *process)
{
    RankTime time = {0};
    uint64_t setup_ns = 0;
    for (unsigned i = process->first_thread; i < process->first_thread + process->thread_count;
         i++) {
        const Thread *thread = work->profile->threads->pdata[i];
        setup_ns += work->by_thread[i].mpi_setup_ns;
        uint64_t mpi_ns = less(thread->time.mpi_ns, work->by_thread[i].mpi_setup_ns);
        if (mpi_ns > time.mpi_ns)
            time = (RankTime){.mpi_ns = mpi_ns, .overhead_ns = thread->time.overhead_ns};
    }
    // Format 1 does not say when MPI ran, and a rank may have been cut short.
    const ProfileJob *job = &process->job;
    uint64_t until_ns = job->running_until_ns ? job->running_until_ns : process->header.wall_ns;
    time.span_ns = less(until_ns, job->running_from_ns ? job->running_from_ns : setup_ns);
    return time;
}

static void read_phase(const ThreadCosts *costs, void *data)
{
    PhaseReading *reading = data;
    RankTime own = {0};
    for (const PathCost *each = costs->paths; each < costs->paths + costs->path_count; each++) {
        const Function *function = each->path->function;
        if (!reading->within[each->path->index] || function_starts_or_ends_mpi(function))
            continue;
        own.span_ns += each->cost.self_ns;
        own.mpi_ns += function_communicates(function) ? each->cost.self_ns : 0;
    }
    // A rank without a processor holds the others up, but no path has that time.
    const TimeSplit *all = &costs->thread->time;
    double running_ns = (double)(all->program_ns + all->kernel_ns);
    if (running_ns > 0)
        own.span_ns += nearest_whole((double)all->preempted_ns *
                                     MIN(1, (double)(own.span_ns - own.mpi_ns) / running_ns));
    RankTime *time = &reading->times[costs->thread->process->index];
    if (own.mpi_ns > time->mpi_ns || (own.mpi_ns == time->mpi_ns && own.span_ns > time->span_ns))
        *time = own;
}

static bool *paths_within(const Profile *profile, const Function *phase)
{
    bool *within = g_new0(bool, profile->paths->len);
    for (unsigned i = 0; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        within[i] = !phase || path->function == phase || (i > 0 && within[path->parent->index]);
    }
    return within;
}

static Totals *sum_each_job(const Work *work, const RankTime *in_phase, unsigned parts)
{
    Totals *jobs = g_new0(Totals, parts);
    for (unsigned i = 0; i < work->profile->processes->len; i++) {
        const Process *process = work->profile->processes->pdata[i];
        if (!process_is_rank(process))
            continue;
        RankTime time = in_phase ? in_phase[i] : time_of_rank(work, process);
        double useful_ns = (double)less(time.span_ns, time.mpi_ns + time.overhead_ns);
        Totals *job = &jobs[process->part];
        job->ranks++;
        job->span_ns = MAX(job->span_ns, (double)time.span_ns);
        if (useful_ns > job->most_useful_ns)
            job->overhead_ns = (double)time.overhead_ns;
        job->most_useful_ns = MAX(job->most_useful_ns, useful_ns);
        job->mean_useful_ns += (useful_ns - job->mean_useful_ns) / job->ranks;
        job->mean_mpi_ns += ((double)time.mpi_ns - job->mean_mpi_ns) / job->ranks;
    }
    return jobs;
}

static Totals sum_jobs(const Work *work, const RankTime *in_phase, const bool *within)
{
    Profile *profile = work->profile;
    unsigned parts = profile->parts;
    g_autofree Totals *jobs = sum_each_job(work, in_phase, parts);
    g_autofree double *stretches = steps_stretches(profile, within);
    Totals all = {0};
    for (unsigned i = 0; i < parts; i++) {
        all.ranks = MAX(all.ranks, jobs[i].ranks);
        jobs[i].span_ns -= jobs[i].overhead_ns;
        all.span_ns += jobs[i].span_ns;
        all.mean_useful_ns += jobs[i].mean_useful_ns;
        all.most_useful_ns += jobs[i].most_useful_ns;
        all.stepwise_useful_ns += MIN(jobs[i].most_useful_ns * stretches[i], jobs[i].span_ns);
        all.mean_mpi_ns += jobs[i].mean_mpi_ns;
    }
    return all;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? MIN(1, part / whole) : 1;
}

// Of the time in MPI.
typedef struct {
    double waiting;
    double uneven; // the part of the waiting that is for ranks with more work
} MpiShares;

static MpiShares shares_of_mpi(const Profile *profile, const MpiWaits *waits, const bool *within)
{
    double waiting_ns = 0, uneven_ns = 0, mpi_ns = 0;
    for (unsigned i = 0; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        if (within[i] && function_communicates(path->function) &&
            !function_starts_or_ends_mpi(path->function)) {
            mpi_ns += (double)path->cost.self_ns;
            waiting_ns += (double)waits->ns_by_path[i];
        }
    }
    for (unsigned i = 0; i < waits->waits->len; i++) {
        const MpiWait *wait = &g_array_index(waits->waits, MpiWait, i);
        uneven_ns += within[wait->path->index] ? (double)wait->uneven_ns : 0;
    }
    return (MpiShares){ratio(waiting_ns, mpi_ns), ratio(uneven_ns, mpi_ns)};
}

MpiEfficiency mpi_efficiency(const Work *work, const MpiWaits *waits, const Function *phase)
{
    Profile *profile = work->profile;
    g_autofree bool *within = paths_within(profile, phase);
    g_autofree RankTime *in_phase =
        phase || profile->narrowed ? g_new0(RankTime, profile->processes->len) : NULL;
    if (in_phase)
        profile_visit_threads(profile, read_phase, &(PhaseReading){within, in_phase});
    Totals all = sum_jobs(work, in_phase, within);

    MpiShares shares = shares_of_mpi(profile, waits, within);
    // Ranks that meet only their neighbours have no steps, but their waits show the imbalance.
    all.stepwise_useful_ns =
        MAX(all.stepwise_useful_ns,
            MIN(all.mean_useful_ns + all.mean_mpi_ns * shares.uneven, all.span_ns));
    double transfer_ns = all.mean_mpi_ns * (1 - shares.waiting);
    double ideal_ns = MAX(all.span_ns - transfer_ns, all.stepwise_useful_ns);
    return (MpiEfficiency){
        .ranks = all.ranks,
        .span_ns = nearest_whole(all.span_ns),
        .parallel = ratio(all.mean_useful_ns, all.span_ns),
        .load_balance = ratio(all.mean_useful_ns, all.stepwise_useful_ns),
        .communication = ratio(all.stepwise_useful_ns, all.span_ns),
        .total_balance = ratio(all.mean_useful_ns, all.most_useful_ns),
        .has_split = waits->is_known,
        .serialisation = ratio(all.stepwise_useful_ns, ideal_ns),
        .transfer = ratio(ideal_ns, all.span_ns),
    };
}
