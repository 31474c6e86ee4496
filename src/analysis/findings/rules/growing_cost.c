// growing-cost: a function takes longer in each step of the main loop than in the one before.
#include "analysis/findings/blame.h"
#include "analysis/timeline.h"

enum { QUARTERS = 4 };

// When a step started, from the sampled steps around it. The step after the last is the loop's end.
static double start_of_step(const MainLoop *loop, double number)
{
    LoopStep before = loop->first;
    LoopStep after = {loop->steps, loop->first.start_ns + loop->span_ns, 0};
    for (guint i = 0; i < loop->sample->len; i++) {
        LoopStep step = g_array_index(loop->sample, LoopStep, i);
        if ((double)step.number <= number)
            before = step;
        else if (step.number < after.number)
            after = step;
    }
    double part = (number - (double)before.number) / (double)MAX(after.number - before.number, 1);
    return (double)before.start_ns + part * (double)(after.start_ns - before.start_ns);
}

static double work_between(const Timeline *timeline, const FunctionCurves *curves, double from,
                           double to)
{
    double ns = 0;
    for (unsigned bin = 0; bin < TIMELINE_BINS; bin++) {
        double start = (double)timeline_bin_start_ns(timeline, bin);
        double end = (double)timeline_bin_start_ns(timeline, bin + 1);
        double overlap = MIN(end, to) - MAX(start, from);
        ns += overlap > 0 ? curves->work_ns[bin] * overlap / (end - start) : 0;
    }
    return ns;
}

typedef struct {
    double excess_ns; // over what all steps would take at the first quarter's pace
    double factor;    // of the last quarter over the first
} Growth;

// A change of phase makes one jump. Growth shows from each quarter of the steps to the next.
static Growth growth_of(const Timeline *timeline, const FunctionCurves *curves,
                        const double *bounds)
{
    double ns[QUARTERS], excess_ns = 0;
    for (unsigned i = 0; i < QUARTERS; i++) {
        ns[i] = work_between(timeline, curves, bounds[i], bounds[i + 1]);
        if (i && ns[i] <= ns[i - 1] * STEADY_GROWTH)
            return (Growth){0};
        excess_ns += ns[i] - ns[0];
    }
    double factor = ns[QUARTERS - 1] / MAX(ns[0], 1e6);
    return factor >= LEAST_GROWTH ? (Growth){excess_ns, factor} : (Growth){0};
}

// Sets the times at which the quarters of the steps start and end. Returns the number of steps, or
// 0 if they do not get longer: the whole time axis is then not worth reading.
static uint64_t find_slowing_steps(Profile *profile, double bounds[QUARTERS + 1])
{
    MainLoop *loop = profile_has_timeline(profile) ? timeline_find_main_loop(profile) : NULL;
    if (!loop)
        return 0;
    uint64_t steps = loop->steps;
    for (unsigned i = 0; i <= QUARTERS; i++)
        bounds[i] = start_of_step(loop, (double)steps * i / QUARTERS);
    main_loop_free(loop);
    bool slows = bounds[QUARTERS] - bounds[QUARTERS - 1] > (bounds[1] - bounds[0]) * STEADY_GROWTH;
    return steps >= LEAST_STEPS && slows ? steps : 0;
}

void rule_growing_cost(Inquiry *inquiry)
{
    double bounds[QUARTERS + 1];
    uint64_t steps = inquiry->is_large ? 0 : find_slowing_steps(inquiry->profile, bounds);
    if (!steps)
        return;
    const Timeline *timeline = analysis_timeline(inquiry->analysis);
    const Profile *profile = inquiry->profile;
    g_autofree Growth *growths = g_new0(Growth, profile->functions->len);
    Growth greatest = {0};
    for (guint i = 0; i < profile->functions->len; i++) {
        if (timeline->by_function[i] && function_is_busy(profile->functions->pdata[i]))
            growths[i] = growth_of(timeline, timeline->by_function[i], bounds);
        greatest = growths[i].excess_ns > greatest.excess_ns ? growths[i] : greatest;
    }
    double *times = blame_new_times(inquiry);
    for (guint i = 0; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        times[i] = growths[path->function->index].excess_ns * (double)path->cost.self_ns /
                   (double)MAX(path->function->cost.self_ns, 1);
    }
    Blame blame = blame_of_times(inquiry, times);
    Gain gain = gain_unknown(inquiry, blame.all_ns, 1);
    if (!gain_matters(inquiry, gain))
        return;
    Culprit culprit = blame_culprit(inquiry, &blame);
    const char *evidence =
        inquiry_text(inquiry,
                     "%s slows down: it takes %.1f times as long in the last "
                     "quarter of the %s steps as in the first. "
                     "Such growth is %.0f%% of the time.",
                     inquiry_name(inquiry, culprit), greatest.factor,
                     inquiry_count(inquiry, (double)steps), inquiry_percent(inquiry, blame.all_ns));
    inquiry_report(inquiry, (Finding){"growing-cost", culprit, gain, evidence,
                                      "Look for a list or table there that grows with each step: "
                                      "prune it, or search it by a hash or a tree.",
                                      "prof-report --view timeline"});
}
