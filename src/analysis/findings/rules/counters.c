// cache-misses, low-ipc: a hot function keeps the processor waiting. They need PAPI's events.
#include "analysis/findings/blame.h"
#include "profile/metrics.h"

static double events(const Inquiry *inquiry, const char *name, const Function *function)
{
    return (double)metric_value(profile_metric(inquiry->profile, name), OF_FUNCTION,
                                function->index)
        .value;
}

static void judge(Inquiry *inquiry, const Function *function, Gain gain)
{
    double instructions = events(inquiry, "PAPI_TOT_INS", function);
    double cycles = events(inquiry, "PAPI_TOT_CYC", function);
    static const char *const caches[] = {"PAPI_L3_TCM", "PAPI_L2_TCM", "PAPI_L2_DCM"};
    double misses = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(caches) && !misses; i++)
        misses = events(inquiry, caches[i], function);
    bool stalls = instructions < cycles * LOW_INSTRUCTIONS_PER_CYCLE;
    bool misses_often = misses > instructions * MANY_MISSES_PER_INSTRUCTION && (stalls || !cycles);
    if (!instructions || (!stalls && !misses_often))
        return;
    Culprit culprit = culprit_of_function(inquiry, function);
    const char *hot =
        inquiry_text(inquiry, "%s takes %.0f%% of the time, and", inquiry_name(inquiry, culprit),
                     inquiry_percent(inquiry, (double)function->cost.self_ns));
    if (misses_often)
        inquiry_report(
            inquiry,
            (Finding){"cache-misses", culprit, gain,
                      inquiry_text(inquiry, "%s misses the cache %.0f times in 1000 instructions.",
                                   hot, 1000 * misses / instructions),
                      "Go through memory in the order in which it is stored, or in blocks that fit "
                      "the cache.",
                      NULL});
    else
        inquiry_report(inquiry,
                       (Finding){"low-ipc", culprit, gain,
                                 inquiry_text(inquiry, "%s runs only %.2f instructions a cycle.",
                                              hot, instructions / cycles),
                                 "Look at that line for a division, a chain of dependent "
                                 "operations or a load from far away.",
                                 NULL});
}

void rule_counters(Inquiry *inquiry)
{
    for (guint i = 0; i < inquiry->profile->functions->len; i++) {
        const Function *function = inquiry->profile->functions->pdata[i];
        Gain gain = gain_of_cure(inquiry, (double)function->cost.self_ns, OPTIMISING_MORE);
        if (function->kind == KIND_FUNCTION && gain_matters(inquiry, gain))
            judge(inquiry, function, gain);
    }
}
