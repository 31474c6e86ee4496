// page-faults: memory goes back to the kernel, and is then faulted in again.
#include "analysis/findings/blame.h"
#include "analysis/usage.h"

#include <string.h>

static double fault_time(G_GNUC_UNUSED const Inquiry *inquiry, const CallPath *path)
{
    bool faults =
        path->function->kind == KIND_KERNEL && strcmp(path->function->name, "(page faults)") == 0;
    return faults ? (double)path->cost.self_ns : 0;
}

// Giving the pages back, and asking for them again.
static double mapping_ns(const Profile *profile)
{
    double ns = 0;
    for (guint i = 1; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        const Function *caller = path->parent->function;
        if (path->function->kind == KIND_KERNEL && !fault_time(NULL, path) &&
            (function_is_allocator(caller) || strcmp(caller->name, "munmap") == 0))
            ns += (double)path->cost.self_ns;
    }
    return ns;
}

// Each process must touch its pages once.
static double unavoidable_faults(const Profile *profile)
{
    enum { PAGE_BYTES = 4096 };
    const Metric *peak = profile_metric(profile, METRIC_PEAK_RESIDENT);
    double pages = 0;
    for (guint i = 0; i < profile->processes->len; i++)
        pages += (double)metric_value(peak, OF_PROCESS, i).value / PAGE_BYTES;
    return pages;
}

void rule_page_faults(Inquiry *inquiry)
{
    double faults = (double)usage_of(inquiry->profile).page_faults.value;
    double needed = unavoidable_faults(inquiry->profile);
    if (!needed || faults < 2 * needed)
        return;
    Blame blame = blame_find(inquiry, fault_time);
    Gain gain = gain_of_saving(inquiry, blame.function,
                               blame.all_ns * (1 - needed / faults) + mapping_ns(inquiry->profile));
    if (!blame.all_ns || !gain_matters(inquiry, gain))
        return;
    Culprit culprit = blame_culprit(inquiry, &blame);
    inquiry_report(
        inquiry,
        (Finding){
            "page-faults", culprit, gain,
            inquiry_text(inquiry,
                         "%s page faults take %s. That is %.0f for each page that the program "
                         "holds, so memory is freed and mapped again.",
                         inquiry_count(inquiry, faults), blame_text(inquiry, &blame, culprit),
                         faults / needed),
            "Keep large buffers from step to step, or have malloc keep them: run with "
            "MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=-1.",
            blame.ns < PARTIAL_CURE * blame.all_ns ? "prof-report --view memory" : NULL});
}
