#include "profile/values.h"

#include "profile/internals.h"
#include "profile/metrics.h"
#include "profile/split.h"

typedef struct {
    const FileMetric *declared;
    Metric *metric; // NULL until it has a value, and if there are too many
    // Wider subjects sum the values of this scope, so that nothing is counted twice.
    ProfileValueScope widest;
    bool only_divides_time; // where it is of a node or stack
} MetricUse;

struct FileValues {
    Profile *profile;
    const StoredFile *file;
    const Process *process;
    MetricUse uses[];
};

void metric_free(void *metric)
{
    for (int i = 0; i < METRIC_SUBJECTS; i++)
        g_array_unref(((Metric *)metric)->values[i]);
    g_free(metric);
}

static Metric *metric_of(Profile *profile, MetricUse *use)
{
    const FileMetric *declared = use->declared;
    if (!use->metric)
        use->metric = (Metric *)profile_metric(profile, declared->name);
    if (use->metric || profile->metrics->len == METRICS_LIMIT)
        return use->metric;
    use->metric = g_new(Metric, 1);
    *use->metric = (Metric){
        .name = g_string_chunk_insert_const(profile->internals->strings, declared->name),
        .unit = g_string_chunk_insert_const(profile->internals->strings, declared->unit),
        .is_maximum = declared->flags & METRIC_MAXIMUM,
        .follows_clock = declared->flags & METRIC_OF_OWNER,
    };
    for (int i = 0; i < METRIC_SUBJECTS; i++)
        use->metric->values[i] = g_array_new(FALSE, TRUE, sizeof(MetricValue));
    g_ptr_array_add(profile->metrics, use->metric);
    return use->metric;
}

static void add(Metric *metric, MetricSubject subject, uint32_t index, MetricValue part)
{
    GArray *values = metric->values[subject];
    if (index >= values->len)
        g_array_set_size(values, index + 1);
    MetricValue *sum = &g_array_index(values, MetricValue, index);
    sum->value = metric->is_maximum ? MAX(sum->value, part.value) : sum->value + part.value;
    sum->measured |= part.measured;
    sum->has_gaps |= part.has_gaps;
}

static MetricValue measured(uint64_t value)
{
    return (MetricValue){.value = value, .measured = true};
}

static void add_to_path(Metric *metric, const CallPath *path, MetricValue value)
{
    metric->of_paths = true;
    add(metric, OF_PATH, path->index, value);
    add(metric, OF_FUNCTION, path->function->index, value);
}

static void add_to_process(const FileValues *values, Metric *metric, uint64_t value)
{
    add(metric, OF_PROCESS, values->process->index, measured(value));
    add(metric, OF_RUN, 0, measured(value));
}

static void note_scopes(FileValues *values, const GArray *stored)
{
    for (unsigned i = 0; i < stored->len; i++) {
        const ProfileValue *value = &g_array_index(stored, ProfileValue, i);
        MetricUse *use = &values->uses[value->metric];
        use->widest = MIN(use->widest, (ProfileValueScope)value->scope);
    }
}

FileValues *values_begin(const MappedFile *mapped, const Process *process)
{
    const StoredFile *file = mapped->file;
    FileValues *values = g_malloc(sizeof *values + file->metrics->len * sizeof(MetricUse));
    *values = (FileValues){mapped->profile, file, process};
    for (unsigned i = 0; i < file->metrics->len; i++) {
        const FileMetric *declared = &g_array_index(file->metrics, FileMetric, i);
        values->uses[i] =
            (MetricUse){declared, NULL, VALUE_OF_NODE, shares_use_metric(declared->name)};
        if (declared->flags & METRIC_OF_OWNER)
            metric_of(mapped->profile, &values->uses[i]);
    }
    note_scopes(values, file->values);
    for (unsigned i = 0; i < file->threads->len; i++)
        note_scopes(values, g_array_index(file->threads, FileThread, i).values);
    for (unsigned i = 0; i < file->values->len; i++) {
        const ProfileValue *value = &g_array_index(file->values, ProfileValue, i);
        Metric *metric = metric_of(mapped->profile, &values->uses[value->metric]);
        if (metric)
            add_to_process(values, metric, value->value);
    }
    return values;
}

void values_end(FileValues *values)
{
    g_free(values);
}

static void add_to_node(const Ledger *ledger, Metric *metric, uint32_t node, uint64_t value)
{
    Places places = placement_of_node(ledger->placement, node);
    Split split = {value, places_weight(places)};
    for (size_t i = 0; i < places.count; i++)
        add_to_path(
            metric, places.places[i].path,
            measured(metric->is_maximum ? value : split_take(&split, place_weight(places, i))));
}

// A path without a value has 0 where the thread has any; but format 1 left out short calls.
static void mark_other_paths(const FileValues *values, const Ledger *ledger, Metric *metric,
                             bool thread_has_any)
{
    for (unsigned i = 1; i < ledger->paths->len; i++) {
        const CallPath *path = g_array_index(ledger->paths, PathCost, i).path;
        if (path->recurses_to)
            continue;
        if (thread_has_any && values->file->version != FORMAT_1_VERSION)
            add_to_path(metric, path, measured(0));
        else if (!thread_has_any || !metric_value(metric, OF_PATH, path->index).measured)
            add_to_path(metric, path, (MetricValue){.has_gaps = true});
    }
}

// Each owner's value is divided as its time on a processor is. The profiler takes no part: one
// sample in it could take all of a short owner's events.
static void divide_like_time(const FileValues *values, const Ledger *ledger, uint16_t number)
{
    const FileThread *thread = ledger->recorded;
    Metric *metric = values->uses[number].metric;
    g_autofree Split *splits = g_new0(Split, thread->node_count);
    g_autofree bool *has_value = g_new0(bool, thread->node_count);
    bool any = false;
    for (unsigned i = 0; i < thread->values->len; i++) {
        const ProfileValue *value = &g_array_index(thread->values, ProfileValue, i);
        if (value->metric == number && value->scope == VALUE_OF_NODE) {
            splits[node_target(thread, value->index)].amount += value->value;
            any = has_value[node_target(thread, value->index)] = true;
        }
    }
    const Charge *charges = (const void *)ledger->charges->data;
    for (unsigned i = 0; i < ledger->charges->len; i++)
        splits[charges[i].share->owner].weight += charges[i].path ? charges[i].cpu_ns : 0;
    for (uint32_t node = 0; node < thread->node_count; node++)
        if (has_value[node] && !splits[node].weight)
            add_to_node(ledger, metric, node, splits[node].amount);
    for (unsigned i = 0; i < ledger->charges->len; i++) {
        uint32_t owner = charges[i].share->owner;
        if (has_value[owner] && charges[i].path)
            add_to_path(metric, charges[i].path,
                        measured(split_take(&splits[owner], charges[i].cpu_ns)));
    }
    mark_other_paths(values, ledger, metric, any);
}

void values_add_thread(FileValues *values, const Ledger *ledger, const Thread *thread)
{
    const GArray *stored = ledger->recorded->values;
    for (unsigned i = 0; i < stored->len; i++) {
        const ProfileValue *value = &g_array_index(stored, ProfileValue, i);
        MetricUse *use = &values->uses[value->metric];
        bool of_thread = value->scope == VALUE_OF_THREAD;
        Metric *metric =
            !of_thread && use->only_divides_time ? NULL : metric_of(values->profile, use);
        if (!metric)
            continue;
        if (value->scope == VALUE_OF_STACK)
            add_to_path(metric, placement_of_stack(ledger->placement, value->index),
                        measured(value->value));
        else if (value->scope == VALUE_OF_NODE && !(use->declared->flags & METRIC_OF_OWNER))
            add_to_node(ledger, metric, value->index, value->value);
        if (of_thread || use->widest == VALUE_OF_NODE)
            add(metric, OF_THREAD, thread->index, measured(value->value));
        if (use->widest == (of_thread ? VALUE_OF_THREAD : VALUE_OF_NODE))
            add_to_process(values, metric, value->value);
    }
    for (unsigned i = 0; i < values->file->metrics->len; i++)
        if (values->uses[i].metric && values->uses[i].declared->flags & METRIC_OF_OWNER)
            divide_like_time(values, ledger, i);
}
