// oversubscribed: more of the program's own threads want to run than they may use processors.
#include "analysis/findings/blame.h"
#include "format/machine_format.h"
#include "profile/metrics.h"

// The threads of one host that compete for the same processors.
typedef struct {
    unsigned threads;
    unsigned processors;
    unsigned machine_processors;
    double preempted_ns;
    double busy_ns;  // on a processor, but not spinning
    double setup_ns; // starting and ending MPI
} Crowd;

static uint64_t value_of(const Profile *profile, const char *metric, MetricSubject subject,
                         uint32_t index)
{
    return metric_value(profile_metric(profile, metric), subject, index).value;
}

static void add_thread(GHashTable *crowds, const Work *work, const Thread *thread)
{
    const Profile *profile = work->profile;
    const Process *process = thread->process;
    double preempted = (double)MAX(value_of(profile, METRIC_PREEMPTED, OF_THREAD, thread->index),
                                   thread->time.preempted_ns);
    unsigned processors = value_of(profile, METRIC_PROCESSORS, OF_THREAD, thread->index);
    if (!processors || preempted < COMPETING_SHARE * (double)profile->wall_ns)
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
    *crowd = (Crowd){crowd->threads + 1,
                     processors,
                     value_of(profile, METRIC_MACHINE_PROCESSORS, OF_PROCESS, process->index),
                     crowd->preempted_ns + preempted,
                     crowd->busy_ns + (double)(thread->time.program_ns + thread->time.kernel_ns),
                     MAX(crowd->setup_ns, (double)work->by_thread[thread->index].mpi_setup_ns)};
}

// The one whose threads waited longest, of those that outnumber their processors.
static Crowd worst_crowd(const Work *work)
{
    const Profile *profile = work->profile;
    g_autoptr(GHashTable) crowds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < profile->threads->len; i++)
        add_thread(crowds, work, profile->threads->pdata[i]);
    Crowd worst = {0};
    g_autoptr(GList) all = g_hash_table_get_values(crowds);
    for (const GList *item = all; item; item = item->next) {
        const Crowd *crowd = item->data;
        if (crowd->threads > crowd->processors &&
            crowd->preempted_ns * worst.threads >= worst.preempted_ns * crowd->threads)
            worst = *crowd;
    }
    return worst;
}

// With no processor to spare, they save only their switching and spinning. A program's own spinning
// looks like work.
static Gain gain_of_fewer_threads(const Inquiry *inquiry, const Crowd *crowd, double waiting)
{
    if (waiting < HOT_SHARE)
        return (Gain){0};
    double needed_ns = crowd->setup_ns + crowd->busy_ns / crowd->processors;
    Gain gain = gain_of_shortening(inquiry, (double)inquiry->profile->wall_ns - needed_ns);
    gain.share = MIN(gain.share, waiting);
    return gain_matters(inquiry, gain) ? gain : (Gain){.share = LEAST_GAIN};
}

void rule_oversubscribed(Inquiry *inquiry)
{
    Crowd crowd = worst_crowd(inquiry->work);
    if (!crowd.threads)
        return;
    double waiting = MIN(crowd.preempted_ns / crowd.threads / (double)inquiry->profile->wall_ns, 1);
    bool is_confined = crowd.machine_processors > crowd.processors;
    double speedup = (double)MIN(crowd.threads, crowd.machine_processors) / crowd.processors;
    Gain gain = {.share = MIN(waiting, 1 - 1 / speedup), .is_estimated = true};
    if (!is_confined)
        gain = gain_of_fewer_threads(inquiry, &crowd, waiting);
    if (!gain_matters(inquiry, gain))
        return;
    Blame blame = blame_find(inquiry, blame_busy_time);
    Culprit culprit = blame_culprit(inquiry, &blame);
    const char *evidence = inquiry_text(
        inquiry, "%u busy threads share %u %s%s, and wait for %s %.0f%% of the time, mostly in %s.",
        crowd.threads, crowd.processors, crowd.processors == 1 ? "processor" : "processors",
        is_confined ? inquiry_text(inquiry, " of the machine's %u", crowd.machine_processors) : "",
        crowd.processors == 1 ? "it" : "one", 100 * waiting, inquiry_name(inquiry, culprit));
    const char *remedy = is_confined ? "Let them use more processors: check taskset, the program's "
                                       "own affinity calls, and the binding of mpirun or srun."
                                     : "Run no more threads and ranks than there are processors.";
    inquiry_report(inquiry, (Finding){"oversubscribed", culprit, gain, evidence, remedy,
                                      "prof-report --view threads"});
}
