// omp-imbalance: a region's threads wait for the one with the most work. short-regions: regions end
// before they have paid for their start. omp-serial: the team idles while one thread works.
#include "analysis/openmp.h"
#include "analysis/findings/blame.h"

#define OPENMP_COMMAND "prof-report --view openmp"
#define DIRECTIVE "^\\s*(#\\s*pragma\\s+|[!c*]\\$)omp"

// Of the teams' time in a region, in ns; 0 if the region does not have the fault.
typedef double RegionLoss(const TeamTime *time);

static bool is_short(const TeamTime *time)
{
    return time->entries >= MANY_CALLS &&
           (double)time->work_ns < (double)time->entries * time->threads * SHORT_REGION_NS;
}

static double loss_to_starts(const TeamTime *time)
{
    return is_short(time) ? (double)(time->imbalance_ns + time->scheduling_ns - time->lock_ns) : 0;
}

static double loss_to_imbalance(const TeamTime *time)
{
    double ns = (double)time->imbalance_ns - (double)time->lock_ns;
    return !is_short(time) && ns >= (1 - GOOD_BALANCE) * (double)time->team_ns ? ns : 0;
}

// All threads of all processes lose a part of the wall time together.
static Gain gain_of_teams(const Inquiry *inquiry, const Openmp *openmp, double ns)
{
    return gain_of_shortening(inquiry,
                              ns / openmp->total.threads / MAX(inquiry->profile->ranks, 1));
}

// Returns the region that loses the most, or NULL if all together lose too little to matter.
static const ParallelRegion *worst_region(const Inquiry *inquiry, const Openmp *openmp,
                                          RegionLoss *loss, Gain *gain)
{
    const ParallelRegion *worst = NULL;
    double ns = 0;
    for (guint i = 0; i < openmp->regions->len; i++) {
        const ParallelRegion *region = &g_array_index(openmp->regions, ParallelRegion, i);
        if (region->is_nested)
            continue;
        ns += loss(&region->time);
        worst = !worst || loss(&region->time) > loss(&worst->time) ? region : worst;
    }
    *gain = gain_of_teams(inquiry, openmp, ns);
    return gain_matters(inquiry, *gain) ? worst : NULL;
}

static Culprit culprit_of_region(const ParallelRegion *region)
{
    return (Culprit){region->opener.name ?: region->body.name, region->body.file,
                     region->body.line};
}

static Culprit culprit_of_lateness(Inquiry *inquiry, const ParallelRegion *region)
{
    const Function *cause = region->lateness.cause;
    bool is_own_callee =
        cause && cause != region->body.function && cause->kind == KIND_FUNCTION &&
        (double)cause->cost.total_ns <= OWN_FUNCTION_RATIO * (double)region->time.work_ns;
    return is_own_callee ? culprit_of_function(inquiry, cause) : culprit_of_region(region);
}

// The line of the region's body at which the others are waited for.
static Culprit late_line(Inquiry *inquiry, const ParallelRegion *region)
{
    const Function *cause = region->lateness.cause;
    double *times = blame_new_times(inquiry);
    for (guint i = 0; i < inquiry->profile->paths->len; i++) {
        const CallPath *path = inquiry->profile->paths->pdata[i];
        times[i] = path_is_within(path, cause) ? blame_busy_time(inquiry, path) : 0;
    }
    return blame_culprit(inquiry, &(Blame){times, region->body.function, .with_callees = true});
}

// Neither library tells of these constructs, but the nearest directive above the line does.
static bool is_for_one_thread(Inquiry *inquiry, const ParallelRegion *region)
{
    if (!region->body.function || !region->lateness.cause || inquiry->is_large)
        return false;
    Culprit place = late_line(inquiry, region);
    g_autoptr(GPtrArray) text = inquiry_source(inquiry, place.file);
    for (unsigned line = place.line; text && line && line <= text->len; line--)
        if (g_regex_match_simple(DIRECTIVE, text->pdata[line - 1], G_REGEX_CASELESS | G_REGEX_RAW,
                                 0))
            return g_regex_match_simple(DIRECTIVE "\\s+(single|master|masked)\\b",
                                        text->pdata[line - 1], G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
                   !region->time.tasks;
    return false;
}

static void report_imbalance(Inquiry *inquiry, const Openmp *openmp)
{
    Gain gain;
    const ParallelRegion *region = worst_region(inquiry, openmp, loss_to_imbalance, &gain);
    if (!region)
        return;
    Culprit culprit = culprit_of_lateness(inquiry, region), opener = culprit_of_region(region);
    bool is_serial = is_for_one_thread(inquiry, region);
    const char *evidence = inquiry_text(
        inquiry,
        "in the parallel region of %s, the threads wait for %.0f%% of its time, for %s%s%s.",
        inquiry_name(inquiry, opener),
        100 * loss_to_imbalance(&region->time) / (double)region->time.team_ns,
        is_serial ? "one that works alone" : "the one with the most work",
        culprit.function == opener.function ? "" : " in ",
        culprit.function == opener.function ? "" : inquiry_name(inquiry, culprit));
    const char *remedy = is_serial ? "Share that work among the team, as with `omp for`, or let "
                                     "the others go on with nowait."
                                   : "Deal the work out in smaller pieces, as with "
                                     "schedule(dynamic) or schedule(static, 1).";
    inquiry_report(inquiry, (Finding){is_serial ? "omp-serial" : "omp-imbalance", culprit, gain,
                                      evidence, remedy, OPENMP_COMMAND});
}

static void report_short_regions(Inquiry *inquiry, const Openmp *openmp)
{
    Gain gain;
    const ParallelRegion *region = worst_region(inquiry, openmp, loss_to_starts, &gain);
    if (!region)
        return;
    Culprit culprit = culprit_of_region(region);
    const TeamTime *time = &region->time;
    const char *evidence =
        inquiry_text(inquiry,
                     "parallel regions are too short to pay: that of %s starts %s times, with %.1f "
                     "us of work for each thread.",
                     inquiry_name(inquiry, culprit), inquiry_count(inquiry, (double)time->entries),
                     (double)time->work_ns / (double)time->entries / time->threads / 1e3);
    inquiry_report(inquiry, (Finding){"short-regions", culprit, gain, evidence,
                                      "Make an outer loop parallel instead, join neighbouring "
                                      "regions, or leave small cases serial with an if clause.",
                                      OPENMP_COMMAND});
}

// If no one function has most of the serial time, the gain is that of making all of it parallel.
static void report_serial(Inquiry *inquiry, const Openmp *openmp)
{
    const SerialCode *longest =
        openmp->serial->len ? &g_array_index(openmp->serial, SerialCode, 0) : NULL;
    if (!longest || longest->function->kind == KIND_ROOT)
        return;
    double all_ns = (double)openmp->serial_idle_ns, own_ns = (double)longest->idle_ns;
    bool is_local = own_ns >= PARTIAL_CURE * all_ns;
    Gain gain = gain_of_teams(inquiry, openmp, is_local ? own_ns : all_ns);
    if (!gain_matters(inquiry, gain))
        return;
    Culprit culprit = culprit_of_function(inquiry, longest->function);
    const char *evidence = inquiry_text(
        inquiry, "%s%s runs on one thread of %u, for %.0f%% of the wall time.",
        is_local ? "" : "much code is serial. Of that, ", inquiry_name(inquiry, culprit),
        openmp->total.threads,
        100 * gain_of_shortening(inquiry, (double)longest->ns / MAX(inquiry->profile->ranks, 1))
                  .share);
    inquiry_report(inquiry, (Finding){"omp-serial", culprit, gain, evidence,
                                      "Make its loops parallel too, as with `omp parallel for`.",
                                      OPENMP_COMMAND});
}

void rule_openmp(Inquiry *inquiry)
{
    const Openmp *openmp = analysis_openmp(inquiry->analysis, NULL);
    if (openmp->total.threads < 2)
        return;
    report_imbalance(inquiry, openmp);
    report_short_regions(inquiry, openmp);
    report_serial(inquiry, openmp);
}
