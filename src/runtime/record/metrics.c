#include "runtime/record/metrics.h"

Metric metric_owned = {.name = METRIC_OWNED, .unit = "ns"};
Metric metric_blocked = {.name = METRIC_BLOCKED, .unit = "ns"};
Metric metric_preempted = {.name = METRIC_PREEMPTED, .unit = "ns"};
Metric metric_user = {.name = METRIC_USER, .unit = "ns"};
Metric metric_system = {.name = METRIC_SYSTEM, .unit = "ns"};
Metric metric_page_faults = {.name = METRIC_PAGE_FAULTS, .unit = ""};
Metric metric_in_call = {.name = METRIC_IN_CALL, .unit = "ns"};
Metric metric_bytes_out = {.name = METRIC_BYTES_OUT, .unit = "bytes"};
Metric metric_bytes_in = {.name = METRIC_BYTES_IN, .unit = "bytes"};

static Metric *all_metrics;

Metric *metrics_first(void)
{
    return __atomic_load_n(&all_metrics, __ATOMIC_ACQUIRE);
}

void metrics_list(Metric *metric)
{
    if (metric->is_claimed || __atomic_exchange_n(&metric->is_claimed, true, __ATOMIC_RELAXED))
        return;
    Metric **link = &all_metrics, *taken = NULL;
    while (!__atomic_compare_exchange_n(link, &taken, metric, false, __ATOMIC_RELEASE,
                                        __ATOMIC_ACQUIRE)) {
        metric->number = taken->number + 1;
        link = &taken->next;
        taken = NULL;
    }
    __atomic_store_n(&metric->is_listed, true, __ATOMIC_RELEASE);
}

uint64_t *values_append(Arena *arena, Value **values, Metric *metric)
{
    static uint64_t lost;
    Value *value = arena_allocate(arena, sizeof *value);
    if (!value)
        return &lost;
    metrics_list(metric);
    value->next = *values;
    value->metric = metric;
    __atomic_store_n(values, value, __ATOMIC_RELEASE);
    return &value->amount;
}
