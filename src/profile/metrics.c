#include "profile/metrics.h"

#include "profile/internals.h"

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

Metric *metric_declare(Profile *profile, Metric declared)
{
    Metric *metric = (Metric *)profile_metric(profile, declared.name);
    if (metric || profile->metrics->len == METRICS_LIMIT)
        return metric;
    metric = g_memdup2(&declared, sizeof declared);
    metric->name = g_string_chunk_insert_const(profile->internals->strings, declared.name);
    metric->unit = g_string_chunk_insert_const(profile->internals->strings, declared.unit);
    for (int i = 0; i < METRIC_SUBJECTS; i++)
        metric->values[i] = g_array_new(FALSE, TRUE, sizeof(MetricValue));
    g_ptr_array_add(profile->metrics, metric);
    return metric;
}

void metric_free(void *metric)
{
    for (int i = 0; i < METRIC_SUBJECTS; i++)
        g_array_unref(((Metric *)metric)->values[i]);
    g_free(metric);
}

void metric_add(Metric *metric, MetricSubject subject, uint32_t index, MetricValue part)
{
    GArray *values = metric->values[subject];
    if (index >= values->len)
        g_array_set_size(values, index + 1);
    MetricValue *sum = &g_array_index(values, MetricValue, index);
    sum->value = metric->is_maximum ? MAX(sum->value, part.value) : sum->value + part.value;
    sum->measured |= part.measured;
    sum->has_gaps |= part.has_gaps;
    metric->of_paths |= subject == OF_PATH;
}
