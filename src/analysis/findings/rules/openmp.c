// omp-imbalance: a region's threads wait for the one with the most work. short-regions: regions end
// before they have paid for their start. omp-serial: the team idles while one thread works.
#include "analysis/openmp.h"
#include "analysis/findings/blame.h"

#define OPENMP_COMMAND "prof-report --view openmp"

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
    return !is_short(time) && ns >= UNEVEN_SHARE * (double)time->team_ns ? ns : 0;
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

static void report_imbalance(Inquiry *inquiry, const Openmp *openmp)
{
    Gain gain;
    const ParallelRegion *region = worst_region(inquiry, openmp, loss_to_imbalance, &gain);
    if (!region)
        return;
    Culprit culprit = culprit_of_region(region);
    const char *evidence =
        inquiry_text(inquiry,
                     "in the parallel region of %s, the threads wait for the one with the most "
                     "work for %.0f%% of its time.",
                     inquiry_name(inquiry, culprit),
                     100 * loss_to_imbalance(&region->time) / (double)region->time.team_ns);
    inquiry_report(inquiry, (Finding){"omp-imbalance", culprit, gain, evidence,
                                      "Deal the work out in smaller pieces, as with "
                                      "schedule(dynamic) or schedule(static, 1).",
                                      OPENMP_COMMAND});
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
        is_local ? "" : "much code is serial; the longest part, ", inquiry_name(inquiry, culprit),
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
