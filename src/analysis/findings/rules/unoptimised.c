// unoptimised, run-time-checks: hot code that was compiled for debugging.
#include "analysis/findings/blame.h"

static double unoptimised_time(const Inquiry *inquiry, const CallPath *path)
{
    Optimisation level = inquiry_options(inquiry, path->function)->optimisation;
    return level == OPTIMISED_NOT || level == OPTIMISED_LITTLE ? (double)path->cost.self_ns : 0;
}

static double checked_time(const Inquiry *inquiry, const CallPath *path)
{
    return *inquiry_options(inquiry, path->function)->checks ? (double)path->cost.self_ns : 0;
}

static void report_level(Inquiry *inquiry)
{
    Blame blame = blame_find(inquiry, unoptimised_time);
    if (!blame.function)
        return;
    const BuildOptions *options = inquiry_options(inquiry, blame.function);
    Gain gain =
        gain_of_cure(inquiry, blame.all_ns,
                     options->optimisation == OPTIMISED_LITTLE ? OPTIMISING_MORE : OPTIMISING);
    if (!gain_matters(inquiry, gain))
        return;
    Culprit culprit = blame_culprit(inquiry, &blame);
    inquiry_report(inquiry,
                   (Finding){"unoptimised", culprit, gain,
                             inquiry_text(inquiry, "code compiled with %s takes %s.",
                                          *options->level ? options->level : "no -O option",
                                          blame_text(inquiry, &blame, culprit)),
                             "Compile it with -O2 or -O3.", NULL});
}

static void report_checks(Inquiry *inquiry)
{
    Blame blame = blame_find(inquiry, checked_time);
    Gain gain = gain_of_cure(inquiry, blame.all_ns, OPTIMISING_MORE);
    if (!blame.function || !gain_matters(inquiry, gain))
        return;
    Culprit culprit = blame_culprit(inquiry, &blame);
    inquiry_report(
        inquiry,
        (Finding){"run-time-checks", culprit, gain,
                  inquiry_text(inquiry, "code that checks itself as it runs (%s) takes %s.",
                               inquiry_options(inquiry, blame.function)->checks,
                               blame_text(inquiry, &blame, culprit)),
                  "Leave that option out of production builds.", NULL});
}

void rule_unoptimised(Inquiry *inquiry)
{
    report_level(inquiry);
    report_checks(inquiry);
}
