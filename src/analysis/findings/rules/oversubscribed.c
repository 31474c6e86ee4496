// oversubscribed: more of the program's own threads want to run than they may use processors.
#include "analysis/findings/blame.h"
#include "analysis/openmp.h"
#include "format/machine_format.h"
#include "profile/metrics.h"

// The threads of one host that compete for the same processors.
typedef struct {
    const Process *process; // one of theirs
    unsigned threads;
    unsigned processors;
    unsigned spare_processors; // of the machine, beyond those of all crowds
    double preempted_ns;
    double busy_ns;    // on a processor, but not spinning
    double busiest_ns; // of that, in one thread
    double setup_ns;   // starting and ending MPI
} Crowd;

static uint64_t value_of(const Profile *profile, const char *metric, MetricSubject subject,
                         uint32_t index)
{
    return metric_value(profile_metric(profile, metric), subject, index).value;
}

// A team that is larger than its processors sleeps at each barrier, and its wait to be woken does
// not show as a wait for a processor. Returns the teams' time if most of it went that way.
static TeamTime stalled_teams(Inquiry *inquiry)
{
    if (inquiry->profile->ranks > MOST_RANKS)
        return (TeamTime){0};
    TeamTime time = analysis_openmp(inquiry->analysis, NULL)->total;
    return (double)team_waits(&time).scheduling_ns > STALLED_SHARE * (double)time.team_ns
               ? time
               : (TeamTime){0};
}

static void add_thread(GHashTable *crowds, const Work *work, const Thread *thread,
                       const TeamTime *teams)
{
    const Profile *profile = work->profile;
    const Process *process = thread->process;
    double preempted = (double)MAX(value_of(profile, METRIC_PREEMPTED, OF_THREAD, thread->index),
                                   thread->time.preempted_ns);
    double busy = (double)(thread->time.program_ns + thread->time.kernel_ns);
    unsigned processors = value_of(profile, METRIC_PROCESSORS, OF_THREAD, thread->index);
    bool is_in_team =
        teams->threads > processors &&
        busy * teams->threads * MAX(profile->ranks, 1) >= COMPETING_SHARE * (double)teams->work_ns;
    if (!processors || (!is_in_team && preempted < COMPETING_SHARE * (double)profile->wall_ns))
        return;
    char *key = g_strdup_printf(
        "%u %u %u %s", process->part, processors,
        (unsigned)value_of(profile, METRIC_FIRST_PROCESSOR, OF_THREAD, thread->index),
        process->host);
    Crowd *crowd = g_hash_table_lookup(crowds, key);
    if (crowd)
        g_free(key);
    else
        g_hash_table_insert(crowds, key, crowd = g_new0(Crowd, 1));
    crowd->process = process;
    crowd->threads++;
    crowd->processors = processors;
    crowd->preempted_ns += preempted;
    crowd->busy_ns += busy;
    crowd->busiest_ns = MAX(crowd->busiest_ns, busy);
    crowd->setup_ns = MAX(crowd->setup_ns, (double)work->by_thread[thread->index].mpi_setup_ns);
}

static unsigned machine_processors(const Profile *profile, const Crowd *crowd)
{
    return value_of(profile, METRIC_MACHINE_PROCESSORS, OF_PROCESS, crowd->process->index);
}

// The one whose threads waited longest, of those that outnumber their processors.
static Crowd worst_crowd(const Work *work, const TeamTime *teams)
{
    const Profile *profile = work->profile;
    g_autoptr(GHashTable) crowds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < profile->threads->len; i++)
        add_thread(crowds, work, profile->threads->pdata[i], teams);
    Crowd worst = {0};
    g_autoptr(GList) all = g_hash_table_get_values(crowds);
    for (const GList *item = all; item; item = item->next) {
        const Crowd *crowd = item->data;
        if (crowd->threads > crowd->processors &&
            crowd->preempted_ns * worst.threads >= worst.preempted_ns * crowd->threads)
            worst = *crowd;
    }
    if (!worst.process)
        return worst;
    worst.spare_processors = machine_processors(profile, &worst);
    for (const GList *item = all; item; item = item->next) {
        const Crowd *crowd = item->data;
        if (crowd->threads > crowd->processors && crowd->process->part == worst.process->part &&
            g_strcmp0(crowd->process->host, worst.process->host) == 0)
            worst.spare_processors -= MIN(crowd->processors, worst.spare_processors);
    }
    return worst;
}

// The time that they took, less what their work needs on the processors that they could have.
static double needless_ns(const Profile *profile, const Crowd *crowd, const TeamTime *teams)
{
    unsigned usable = MIN(crowd->threads, crowd->processors + crowd->spare_processors);
    // While they all want to run, those that outnumber the processors wait.
    double taken_ns = MAX(crowd->preempted_ns / (crowd->threads - crowd->processors),
                          crowd->busy_ns / crowd->processors);
    double ns = MIN(taken_ns, (double)profile->wall_ns - crowd->setup_ns) -
                MAX(crowd->busy_ns / usable, crowd->busiest_ns);
    if (teams->threads <= crowd->processors)
        return ns;
    double in_teams_ns =
        (double)teams->wall_ns - (double)teams->work_ns / MIN(usable, teams->threads);
    return MAX(ns, in_teams_ns / MAX(profile->ranks, 1));
}

void rule_oversubscribed(Inquiry *inquiry)
{
    TeamTime teams = stalled_teams(inquiry);
    Crowd crowd = worst_crowd(inquiry->work, &teams);
    if (!crowd.process)
        return;
    double waiting = MIN(crowd.preempted_ns / crowd.threads / (double)inquiry->profile->wall_ns, 1);
    bool is_confined = crowd.spare_processors > 0;
    bool sleeps = teams.threads > crowd.processors && waiting < HOT_SHARE;
    if (!is_confined && !sleeps && waiting < HOT_SHARE)
        return;
    Gain gain = gain_of_shortening(inquiry, needless_ns(inquiry->profile, &crowd, &teams));
    // With no processor to spare, they save only their switching and spinning. A program's own
    // spinning looks like work.
    if (!is_confined && !sleeps && !gain_matters(inquiry, gain))
        gain = (Gain){.share = LEAST_GAIN};
    if (!gain_matters(inquiry, gain))
        return;
    Blame blame = blame_find(inquiry, blame_busy_time);
    Culprit culprit = blame_culprit(inquiry, &blame);
    const char *loss =
        sleeps
            ? inquiry_text(inquiry, "their team loses %.0f%% of its time in taking turns",
                           100 * (double)team_waits(&teams).scheduling_ns / (double)teams.team_ns)
            : inquiry_text(inquiry, "wait for %s %.0f%% of the time",
                           crowd.processors == 1 ? "it" : "one", 100 * waiting);
    const char *evidence =
        inquiry_text(inquiry, "%u busy threads share %u %s%s, and %s, mostly in %s.", crowd.threads,
                     crowd.processors, crowd.processors == 1 ? "processor" : "processors",
                     is_confined ? inquiry_text(inquiry, " of the machine's %u",
                                                machine_processors(inquiry->profile, &crowd))
                                 : "",
                     loss, inquiry_name(inquiry, culprit));
    const char *remedy = is_confined ? "Let them use more processors: check taskset, the program's "
                                       "own affinity calls, and the binding of mpirun or srun."
                                     : "Run no more threads and ranks than there are processors.";
    inquiry_report(inquiry, (Finding){"oversubscribed", culprit, gain, evidence, remedy,
                                      "prof-report --view threads"});
}
