#include "analysis/usage.h"

static MetricValue over_processes(const Profile *profile, const char *name)
{
    const Metric *metric = profile_metric(profile, name);
    MetricValue all = {0};
    for (unsigned i = 0; metric && i < profile->processes->len; i++) {
        MetricValue own = metric_value(metric, OF_PROCESS, i);
        all.value = metric->is_maximum ? MAX(all.value, own.value) : all.value + own.value;
        all.measured |= own.measured;
    }
    return all;
}

Usage usage_of(const Profile *profile)
{
    const Metric *preempted = profile_metric(profile, METRIC_PREEMPTED);
    uint64_t preempted_ns = 0;
    for (unsigned i = 0; i < profile->threads->len; i++)
        preempted_ns += MAX(metric_value(preempted, OF_THREAD, i).value,
                            ((const Thread *)profile->threads->pdata[i])->time.preempted_ns);
    return (Usage){over_processes(profile, METRIC_USER), over_processes(profile, METRIC_SYSTEM),
                   over_processes(profile, METRIC_PAGE_FAULTS),
                   over_processes(profile, METRIC_PEAK_RESIDENT), preempted_ns};
}
