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
    return (Usage){over_processes(profile, METRIC_USER), over_processes(profile, METRIC_SYSTEM),
                   over_processes(profile, METRIC_PAGE_FAULTS),
                   over_processes(profile, METRIC_PEAK_RESIDENT)};
}
