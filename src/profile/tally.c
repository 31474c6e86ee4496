#include "profile/tally.h"

#include "profile/metrics.h"

void tally_thread(Profile *profile, Thread *thread, const ThreadCosts *costs, const TimeSplit *time)
{
    for (const PathCost *own = costs->paths; own < costs->paths + costs->path_count; own++) {
        CallPath *path = profile->paths->pdata[own->path->index];
        cost_add(&path->cost, &own->cost);
        path->function->cost.flags |= path->cost.flags & COST_FOLDED;
        thread->calls_at_least |= (own->cost.flags & COST_CALLS_AT_LEAST) != 0;
        profile->samples += own->cost.samples;
    }
    for (size_t i = 0; i < costs->function_count; i++) {
        Function *function = profile->functions->pdata[costs->functions[i].function->index];
        cost_add(&function->cost, &costs->functions[i].cost);
        thread->calls += costs->functions[i].cost.calls;
    }
    thread->time = *time;
    time_split_add(&((Process *)profile->processes->pdata[thread->process->index])->time, time);
    time_split_add(&profile->time, time);
}

static void raise_to(double *variance, double error_ns)
{
    *variance = MAX(*variance, error_ns * error_ns);
}

// The binomial error of a path with none of the samples, or with all, is 0. But one more sample
// could have fallen on either side of it, within the time of the nearest call that was timed.
static void allow_for_one_sample(Profile *profile)
{
    double running_ns = (double)(profile->time.program_ns + profile->time.kernel_ns);
    double sample_ns = running_ns / (double)MAX(profile->samples, 1);
    double unplaced_error_ns = 0;
    g_autofree uint64_t *timed_ns = g_new0(uint64_t, profile->paths->len);
    for (unsigned i = 0; i < profile->paths->len; i++) {
        CallPath *path = profile->paths->pdata[i], *parent = path->parent;
        bool sampled = parent && path->cost.flags & COST_SAMPLED;
        timed_ns[i] = sampled ? timed_ns[parent->index] : path->cost.total_ns;
        double error_ns = MIN(sample_ns, (double)timed_ns[i]);
        if (path->cost.flags & COST_MADE_UNPLACED) {
            raise_to(&path->cost.self_variance, error_ns);
            raise_to(&path->function->cost.self_variance, error_ns);
            unplaced_error_ns = MAX(unplaced_error_ns, error_ns);
        }
        if (!sampled)
            continue;
        raise_to(&path->cost.self_variance, error_ns);
        raise_to(&path->cost.total_variance, error_ns);
        raise_to(&path->function->cost.self_variance, error_ns);
        raise_to(&path->function->cost.total_variance, error_ns);
        raise_to(&parent->cost.self_variance, error_ns);
        raise_to(&parent->function->cost.self_variance, error_ns);
    }
    for (unsigned i = 0; i < profile->functions->len; i++) {
        Cost *cost = &((Function *)profile->functions->pdata[i])->cost;
        if (cost->flags & COST_TOOK_UNPLACED) {
            raise_to(&cost->self_variance, unplaced_error_ns);
            raise_to(&cost->total_variance, unplaced_error_ns);
        }
    }
}

void tally_end_run(Profile *profile)
{
    allow_for_one_sample(profile);
    for (unsigned i = 0; i < profile->metrics->len; i++) {
        const Metric *metric = profile->metrics->pdata[i];
        if (metric->follows_clock && !metric_value(metric, OF_RUN, 0).measured)
            profile_notice(profile, "PAPI never gave a count for %s.", metric->name);
    }
}

uint64_t profile_thread_count(const Profile *profile)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < profile->threads->len; i++)
        count += MAX(((const Thread *)profile->threads->pdata[i])->header.threads, 1);
    return count;
}
