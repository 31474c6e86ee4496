// Metrics describe themselves, so a new one is a variable in its source and nothing more:
//
//     METRIC(allocations, "allocations", "", 0);
//     values_add(&thread->arena, &stack->values, &allocations, 1);
//
// Nodes, stacks and threads each have a list of values, which only their thread may add to.
#pragma once

#include "format/profile_format.h"
#include "runtime/base/arena.h"

#include <stdbool.h>

typedef struct Metric {
    const char *name, *unit; // as in format/profile_format.h
    uint32_t flags;          // ProfileMetricFlags
    uint32_t number;         // in the profile, once it is listed
    bool is_claimed, is_listed;
    struct Metric *next;
} Metric;

#define METRIC(variable, its_name, its_unit, its_flags)                                            \
    static Metric variable = {.name = its_name, .unit = its_unit, .flags = its_flags}

// Those that several parts of the runtime use.
extern Metric metric_owned, metric_blocked, metric_preempted, metric_user, metric_system,
    metric_page_faults, metric_bytes_out, metric_bytes_in, metric_in_call;

typedef struct Value {
    struct Value *next;
    Metric *metric;
    uint64_t amount;
} Value;

// The metrics that have been used, in the order of their numbers; follow `next`.
Metric *metrics_first(void);

// Has the profile describe it, even if it gets no value.
void metrics_list(Metric *metric);

uint64_t *values_append(Arena *arena, Value **values, Metric *metric);

// Where a metric's value is kept for good. Never NULL: without memory, the value is lost.
static inline uint64_t *values_cell(Arena *arena, Value **values, Metric *metric)
{
    for (Value *value = *values; value; value = value->next) {
        if (value->metric == metric)
            return &value->amount;
    }
    return values_append(arena, values, metric);
}

static inline void values_add(Arena *arena, Value **values, Metric *metric, uint64_t amount)
{
    if (amount)
        *values_cell(arena, values, metric) += amount;
}
