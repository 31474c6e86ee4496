#include "profile/counters.h"

#include "common/error.h"
#include "format/job_format.h"
#include "profile/chunks.h"
#include "profile/internals.h"

#include <string.h>

typedef MetricValue CounterValue;

typedef struct {
    char *event;
    CounterValue *by_path;     // by the path's index
    CounterValue *by_function; // by the function's
} Counter;

enum { COUNTERS_LIMIT = 64 };

typedef struct {
    const Profile *profile;
    GPtrArray *counters;
    GPtrArray *of_process; // the counters in the order of the process that is being read
} Collection;

static void counter_free(void *data)
{
    Counter *counter = data;
    g_free(counter->event);
    g_free(counter->by_path);
    g_free(counter->by_function);
    g_free(counter);
}

// NULL if there are too many.
static Counter *counter_for(Collection *collection, const char *event)
{
    for (unsigned i = 0; i < collection->counters->len; i++) {
        Counter *counter = collection->counters->pdata[i];
        if (g_str_equal(counter->event, event))
            return counter;
    }
    if (collection->counters->len == COUNTERS_LIMIT)
        return NULL;
    Counter *counter = g_new(Counter, 1);
    counter->event = g_strdup(event);
    counter->by_path = g_new0(CounterValue, collection->profile->paths->len);
    counter->by_function = g_new0(CounterValue, collection->profile->functions->len);
    g_ptr_array_add(collection->counters, counter);
    return counter;
}

static bool read_names(Collection *collection, const Chunk *chunk, GError **error)
{
    const char *names = chunk->data, *end = names + chunk->size;
    if (chunk->size && end[-1])
        return error_set(error, "an event's name has no end");
    for (const char *name = names; name < end; name += strlen(name) + 1) {
        Counter *counter = counter_for(collection, name);
        if (!counter || collection->of_process->len == COUNTERS_LIMIT)
            return error_set(error, "it counts more than %d events", COUNTERS_LIMIT);
        g_ptr_array_add(collection->of_process, counter);
    }
    return true;
}

static bool read_counts(Collection *collection, const Chunk *chunk, GError **error)
{
    const uint64_t *count = chunk->data;
    unsigned events = collection->of_process->len;
    if (events == 0 || chunk->size % (events * sizeof *count))
        return error_set(error, "its counts do not match its events");
    for (size_t node = 0; node < chunk->size / (events * sizeof *count); node++) {
        const CallPath *path = chunk_path(chunk, node);
        if (!path)
            return error_set(error, "it has counts for no call path");
        for (unsigned event = 0; event < events; event++, count++) {
            Counter *counter = collection->of_process->pdata[event];
            CounterValue *value = &counter->by_path[path->index];
            bool measured = *count != COUNTER_NOT_MEASURED;
            value->value += measured ? *count : 0;
            value->measured |= measured;
            value->has_gaps |= !measured && chunk_node_has_time(chunk, node);
        }
    }
    return true;
}

static bool collect(const Chunk *chunk, void *data, GError **error)
{
    return chunk->kind == CHUNK_COUNTERS ? read_counts(data, chunk, error)
                                         : read_names(data, chunk, error);
}

// Once a path's calls proved short, their events went to its caller. Those of its first calls join
// them, since a part would pass for the whole.
static void give_short_paths_to_callers(const Profile *profile, Counter *counter)
{
    for (unsigned i = profile->paths->len; --i > 0;) {
        const CallPath *path = profile->paths->pdata[i];
        CounterValue *value = &counter->by_path[i];
        if (!(path->cost.flags & COST_SAMPLED) || !value->measured)
            continue;
        counter->by_path[path->parent->index].value += value->value;
        counter->by_path[path->parent->index].measured = true;
        *value = (CounterValue){0};
    }
}

static void sum_by_function(Profile *profile, Counter *counter)
{
    bool any = false;
    for (unsigned i = 0; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        const CounterValue *value = &counter->by_path[i];
        CounterValue *sum = &counter->by_function[path->function->index];
        sum->value += value->value;
        sum->measured |= value->measured;
        sum->has_gaps |= value->has_gaps || (!value->measured && !path->recurses_to);
        any |= value->measured;
    }
    if (!any)
        profile_notice(profile, "PAPI never gave a count for %s.", counter->event);
}

static void publish(Profile *profile, const Counter *counter)
{
    Metric *metric = metric_declare(profile, (Metric){counter->event, "", .follows_clock = true});
    for (unsigned i = 0; i < profile->paths->len; i++)
        metric_add(metric, OF_PATH, i, counter->by_path[i]);
    for (unsigned i = 0; i < profile->functions->len; i++)
        metric_add(metric, OF_FUNCTION, i, counter->by_function[i]);
}

void profile_read_counters(Profile *profile)
{
    g_autoptr(GPtrArray) counters = g_ptr_array_new_with_free_func(counter_free);
    g_autoptr(GPtrArray) of_process = g_ptr_array_new();
    Collection collection = {profile, counters, of_process};
    for (unsigned i = 0; i < profile->processes->len; i++) {
        g_ptr_array_set_size(of_process, 0);
        process_visit_chunks(profile, profile->processes->pdata[i],
                             CHUNK_BIT(CHUNK_COUNTER_NAMES) | CHUNK_BIT(CHUNK_COUNTERS), collect,
                             &collection);
    }
    for (unsigned i = 0; i < counters->len; i++) {
        give_short_paths_to_callers(profile, counters->pdata[i]);
        sum_by_function(profile, counters->pdata[i]);
        publish(profile, counters->pdata[i]);
    }
}
