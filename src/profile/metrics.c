#include "profile/metrics.h"

const Metric *profile_metric(const Profile *profile, const char *name)
{
    for (unsigned i = 0; i < profile->metrics->len; i++) {
        const Metric *metric = profile->metrics->pdata[i];
        if (g_str_equal(metric->name, name))
            return metric;
    }
    return NULL;
}

MetricValue metric_value(const Metric *metric, MetricSubject subject, uint32_t index)
{
    if (!metric || index >= metric->values[subject]->len)
        return (MetricValue){0};
    return g_array_index(metric->values[subject], MetricValue, index);
}
