// growing-cost: a function takes longer in each step of the main loop than in the one before.
#include "analysis/findings/blame.h"
#include "analysis/findings/early_steps.h"
#include "analysis/places.h"
#include "analysis/timeline.h"

#define REMEDY                                                                                     \
    "Look for a list or table there that grows with each step: prune it, or search it by a hash "  \
    "or a tree."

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
    bool is_sudden;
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
    bool is_sudden = ns[QUARTERS - 1] > ns[QUARTERS - 2] * SUDDEN_GROWTH;
    return factor >= LEAST_GROWTH ? (Growth){excess_ns, factor, is_sudden} : (Growth){0};
}

// What the run's progress is measured by: the steps of its main loop, or else a function's work.
typedef struct {
    double bounds[QUARTERS + 1]; // the times at which its quarters start and end
    uint64_t steps;
    const Function *function;
} Pace;

static Pace pace_of_loop(const MainLoop *loop)
{
    Pace pace = {.steps = loop->steps};
    for (unsigned i = 0; i <= QUARTERS; i++)
        pace.bounds[i] = start_of_step(loop, (double)loop->steps * i / QUARTERS);
    return pace;
}

static Pace pace_of_function(const Timeline *timeline, const Function *function)
{
    const double *ns = timeline->by_function[function->index]->work_ns;
    double all_ns = 0, done_ns = 0;
    for (unsigned bin = 0; bin < TIMELINE_BINS; bin++)
        all_ns += ns[bin];
    Pace pace = {.function = function};
    for (unsigned bin = 0, next = 0; bin < TIMELINE_BINS; done_ns += ns[bin++]) {
        double start = (double)timeline_bin_start_ns(timeline, bin);
        double end = (double)timeline_bin_start_ns(timeline, bin + 1);
        for (; ns[bin] > 0 && next < QUARTERS && all_ns * next / QUARTERS < done_ns + ns[bin];
             next++)
            pace.bounds[next] =
                start + (end - start) * (all_ns * next / QUARTERS - done_ns) / ns[bin];
        pace.bounds[QUARTERS] = ns[bin] > 0 ? end : pace.bounds[QUARTERS];
    }
    return pace;
}

static const char *describe_pace(Inquiry *inquiry, const Pace *pace)
{
    return pace->function
               ? inquiry_text(inquiry, "the work of %s",
                              inquiry_name(inquiry, (Culprit){.function = pace->function->name}))
               : inquiry_text(inquiry, "the %s steps", inquiry_count(inquiry, (double)pace->steps));
}

// Returns whether there is a finding.
static bool report_growth(Inquiry *inquiry, Pace pace)
{
    // Unless the quarters get longer, the whole time axis is not worth reading.
    const double *bounds = pace.bounds;
    if (bounds[QUARTERS] - bounds[QUARTERS - 1] <= (bounds[1] - bounds[0]) * STEADY_GROWTH)
        return false;
    const Timeline *timeline = analysis_timeline(inquiry->analysis);
    const Profile *profile = inquiry->profile;
    g_autofree Growth *growths = g_new0(Growth, profile->functions->len);
    Growth greatest = {0};
    for (guint i = 0; i < profile->functions->len; i++) {
        if (timeline->by_function[i] && function_is_busy(profile->functions->pdata[i]))
            growths[i] = growth_of(timeline, timeline->by_function[i], bounds);
        if (pace.function && growths[i].is_sudden)
            growths[i] = (Growth){0};
        greatest = growths[i].excess_ns > greatest.excess_ns ? growths[i] : greatest;
    }
    double *times = blame_new_times(inquiry);
    for (guint i = 0; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        times[i] = growths[path->function->index].excess_ns * (double)path->cost.self_ns /
                   (double)MAX(path->function->cost.self_ns, 1);
    }
    Blame blame = blame_of_times(inquiry, times);
    Gain gain = gain_of_saving(inquiry, blame.function, blame.all_ns);
    if (blame.all_ns < HOT_SHARE * inquiry->work_ns || !gain_matters(inquiry, gain))
        return false;
    Culprit culprit = blame_culprit(inquiry, &blame);
    const char *evidence =
        inquiry_text(inquiry,
                     "%s slows down: it takes %.1f times as long in the last "
                     "quarter of %s as in the first. "
                     "Such growth is %.0f%% of the time.",
                     inquiry_name(inquiry, culprit), greatest.factor, describe_pace(inquiry, &pace),
                     inquiry_percent(inquiry, blame.all_ns));
    inquiry_report(inquiry, (Finding){"growing-cost", culprit, gain, evidence, REMEDY,
                                      "prof-report --view timeline"});
    return true;
}

// Steps that are inlined or very short leave no main loop. Each hot function may then be the part
// of them that does not grow.
static bool try_functions(Inquiry *inquiry)
{
    g_autoptr(GPtrArray) ranking = work_ranking(inquiry->work);
    for (guint i = 0; i < ranking->len; i++) {
        const Function *function = ranking->pdata[i];
        if ((double)function->cost.self_ns < MAX(PACE_SHARE * inquiry->work_ns, LEAST_PACE_NS))
            return false;
        if (function_activity(function) != ACTIVITY_COMPUTE ||
            (double)function->cost.self_ns > (1 - HOT_SHARE) * inquiry->work_ns)
            continue;
        const Timeline *timeline = analysis_timeline(inquiry->analysis);
        if (timeline->by_function[function->index] &&
            report_growth(inquiry, pace_of_function(timeline, function)))
            return true;
    }
    return false;
}

// The time of a function's calls beyond the first quarter's pace, if the rise over their first
// steps foretells what they took in the end. A change of phase does not show so early, and growth
// that levels off falls short.
static double foretold_excess_ns(const EarlySteps *early)
{
    const Cost *cost = &early->path->cost;
    double mean_ns = (double)cost->total_ns / (double)cost->calls;
    double foretold_ns = early->rise_ns * early->calls / 2;
    double first_ns = MAX(early->call_ns - early->rise_ns * early->steps, 0);
    double grown_ns = mean_ns - first_ns;
    // The rise of the steps may be that of another function in them.
    if (mean_ns < FURTHER_GROWTH * early->call_ns || mean_ns < LEAST_GROWTH * first_ns ||
        grown_ns < foretold_ns * LEAST_OF_FORETOLD || grown_ns > foretold_ns * MOST_OF_FORETOLD)
        return 0;
    return grown_ns * (double)cost->calls * (QUARTERS - 1) / QUARTERS;
}

static bool report_early_growth(Inquiry *inquiry, const EarlySteps *early)
{
    const Cost *cost = &early->path->cost;
    double excess_ns = foretold_excess_ns(early);
    if (excess_ns < HOT_SHARE * inquiry->work_ns)
        return false;
    double *times = blame_new_times(inquiry);
    for (guint i = 0; i < inquiry->profile->paths->len; i++) {
        const CallPath *path = inquiry->profile->paths->pdata[i];
        if (path_is_within(path, early->path->function))
            times[i] = blame_busy_time(inquiry, path) * excess_ns /
                       (double)early->path->function->cost.total_ns;
    }
    Blame blame = blame_of_times(inquiry, times);
    Gain gain = gain_of_saving(inquiry, blame.function, blame.all_ns);
    if (blame.all_ns < HOT_SHARE * inquiry->work_ns || !gain_matters(inquiry, gain))
        return false;
    Culprit culprit = blame_culprit(inquiry, &blame);
    const char *evidence = inquiry_text(
        inquiry,
        "%s slows down from the first steps on: step %s spends %.1f us in %s, and the mean of "
        "all %s is %.1f us. Such growth is %.0f%% of the time.",
        inquiry_name(inquiry, culprit), inquiry_count(inquiry, early->steps), early->call_ns / 1e3,
        inquiry_name(inquiry, (Culprit){.function = early->path->function->name}),
        inquiry_count(inquiry, early->calls), (double)cost->total_ns / (double)cost->calls / 1e3,
        inquiry_percent(inquiry, blame.all_ns));
    inquiry_report(inquiry, (Finding){"growing-cost", culprit, gain, evidence, REMEDY, NULL});
    return true;
}

// Whether a loop would take most of the run even at the pace of its first steps.
static bool keeps_pace(const Inquiry *inquiry, const GArray *loops)
{
    for (guint i = 0; i < loops->len; i++) {
        const EarlySteps *early = &g_array_index(loops, EarlySteps, i);
        if (early->step_ns * (double)early->path->cost.calls > (1 - HOT_SHARE) * inquiry->work_ns)
            return true;
    }
    return false;
}

// The first steps are timed exactly, so they overrule the samples. They also show the growth of a
// function that has no other to be compared with.
static void try_without_loop(Inquiry *inquiry)
{
    g_autoptr(GArray) loops = early_steps_read(inquiry->profile);
    if (keeps_pace(inquiry, loops) || try_functions(inquiry))
        return;
    for (guint i = 0; i < loops->len; i++)
        if (report_early_growth(inquiry, &g_array_index(loops, EarlySteps, i)))
            return;
}

void rule_growing_cost(Inquiry *inquiry)
{
    if (inquiry->is_large || !profile_has_timeline(inquiry->profile))
        return;
    MainLoop *loop = timeline_find_main_loop(inquiry->profile);
    if (loop && loop->steps >= LEAST_STEPS)
        report_growth(inquiry, pace_of_loop(loop));
    else if (inquiry->profile->processes->len <= MAX(inquiry->profile->ranks, 1))
        try_without_loop(inquiry);
    g_clear_pointer(&loop, main_loop_free);
}
