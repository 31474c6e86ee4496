#include "analysis/timeline.h"

#include "analysis/idle.h"
#include "profile/split.h"

static void add_path(const Thread *thread, const CallPath *path, const double *ns,
                     const double *cpu_ns, void *data)
{
    Timeline *timeline = data;
    FunctionCurves **function = &timeline->by_function[path->function->index];
    *function = *function ?: g_new0(FunctionCurves, 1);
    uint32_t rank = thread->process->header.rank;
    Activity activity = function_activity(path->function);
    // What is set apart is first of all time asleep.
    uint64_t all_apart_ns = timeline->work->apart_by_path[path->index].self_ns;
    uint64_t asleep_ns = less(path->cost.self_ns, path->cost.self_cpu_ns);
    double of_asleep = (double)MIN(all_apart_ns, asleep_ns) / (double)MAX(asleep_ns, 1);
    double of_cpu = (double)less(all_apart_ns, asleep_ns) / (double)MAX(path->cost.self_cpu_ns, 1);
    for (unsigned bin = 0; bin < TIMELINE_BINS; bin++) {
        double apart_ns = (ns[bin] - cpu_ns[bin]) * of_asleep + cpu_ns[bin] * of_cpu;
        double work_ns = MAX(ns[bin] - apart_ns, 0);
        (*function)->self_ns[bin] += ns[bin];
        (*function)->work_ns[bin] += work_ns;
        timeline->activities[activity][bin] += work_ns;
        timeline->activities[ACTIVITY_APART][bin] += apart_ns;
        if (rank < timeline->ranks) {
            timeline->by_rank[rank][activity][bin] += work_ns;
            timeline->by_rank[rank][ACTIVITY_APART][bin] += apart_ns;
        }
    }
}

static bool waits_for_workers(const Function *call)
{
    WaitCause cause = wait_cause_of(call->name);
    return call->kind == KIND_WAIT &&
           (cause == WAIT_CONTENTION || cause == WAIT_CHILD || cause == WAIT_THREAD);
}

MainLoop *timeline_find_main_loop(Profile *profile)
{
    return profile_find_main_loop(profile, waits_for_workers);
}

Timeline *timeline_new(const Work *work)
{
    Profile *profile = work->profile;
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->work = work;
    timeline->ranks =
        profile->ranks > 1 && profile->job_ranks <= TIMELINE_RANKS ? profile->job_ranks : 0;
    timeline->by_rank = g_new0(ActivityCurves, timeline->ranks);
    timeline->by_function = g_new0(FunctionCurves *, profile->functions->len);
    profile_visit_timeline(profile, TIMELINE_BINS, add_path, timeline);
    timeline->resident_bytes = profile_read_resident(profile, TIMELINE_BINS);
    timeline->main_loop = timeline_find_main_loop(profile);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    for (unsigned i = 0; i < timeline->work->profile->functions->len; i++)
        g_free(timeline->by_function[i]);
    g_free(timeline->by_function);
    g_free(timeline->by_rank);
    g_free(timeline->resident_bytes);
    g_clear_pointer(&timeline->main_loop, main_loop_free);
    g_free(timeline);
}

uint64_t timeline_bin_start_ns(const Timeline *timeline, unsigned bin)
{
    Period period = timeline->work->profile->period;
    return period.from_ns +
           (uint64_t)((unsigned __int128)(period.to_ns - period.from_ns) * bin / TIMELINE_BINS);
}
