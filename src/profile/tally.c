#include "profile/internals.h"

#include <math.h>

void cost_add(Cost *sum, const Cost *part)
{
    sum->calls += part->calls;
    sum->self_ns += part->self_ns;
    sum->total_ns += part->total_ns;
    sum->self_cpu_ns += part->self_cpu_ns;
    sum->total_cpu_ns += part->total_cpu_ns;
    sum->self_variance += part->self_variance;
    sum->total_variance += part->total_variance;
    sum->samples += part->samples;
    sum->flags |= part->flags;
}

double cost_self_error_ns(const Cost *cost)
{
    return sqrt(cost->self_variance);
}

double cost_total_error_ns(const Cost *cost)
{
    return sqrt(cost->total_variance);
}

static gint by_falling_cost(gconstpointer a, gconstpointer b, gpointer offset)
{
    const Function *one = *(void *const *)a, *other = *(void *const *)b;
    uint64_t first = G_STRUCT_MEMBER(uint64_t, &one->cost, GPOINTER_TO_SIZE(offset));
    uint64_t second = G_STRUCT_MEMBER(uint64_t, &other->cost, GPOINTER_TO_SIZE(offset));
    return (first < second) - (first > second);
}

void functions_sort(GPtrArray *functions, size_t offset_in_cost)
{
    g_ptr_array_sort_with_data(functions, by_falling_cost, GSIZE_TO_POINTER(offset_in_cost));
}

uint64_t time_split_sum(const TimeSplit *time)
{
    return time->program_ns + time->mpi_ns + time->io_ns + time->wait_ns + time->idle_ns +
           time->kernel_ns + time->preempted_ns + time->overhead_ns;
}

void time_split_add(TimeSplit *sum, const TimeSplit *part)
{
    sum->program_ns += part->program_ns;
    sum->kernel_ns += part->kernel_ns;
    sum->preempted_ns += part->preempted_ns;
    sum->mpi_ns += part->mpi_ns;
    sum->io_ns += part->io_ns;
    sum->wait_ns += part->wait_ns;
    sum->idle_ns += part->idle_ns;
    sum->overhead_ns += part->overhead_ns;
}

static uint64_t *time_of_kind(TimeSplit *time, ProfileNodeKind kind)
{
    switch (kind) {
    case NODE_ROOT:
        return &time->idle_ns;
    case NODE_MPI:
        return &time->mpi_ns;
    case NODE_IO:
        return &time->io_ns;
    case NODE_WAIT:
        return &time->wait_ns;
    default:
        return &time->program_ns;
    }
}

static Cost count_of(const Format1Node *node)
{
    return (Cost){.calls = node->calls,
                  .flags =
                      COST_COUNTED | (node->flags & NODE_CALLS_AT_LEAST ? COST_CALLS_AT_LEAST : 0)};
}

static Cost time_of(const Format1Node *node)
{
    bool computes = node->kind == NODE_FUNCTION || node->kind == NODE_REGION;
    double ns = (double)node->self_ns;
    return (Cost){
        .self_ns = node->self_ns,
        .self_cpu_ns = computes ? node->self_ns : 0,
        .self_variance = node->flags & NODE_SAMPLED ? ns * ns / MAX(node->samples, 1) : 0,
        .samples = node->samples,
        .flags = (node->flags & NODE_FOLDED ? COST_FOLDED : 0) |
                 (node->flags & NODE_SAMPLED ? COST_SAMPLED : 0),
    };
}

static void add_bytes(Profile *profile, const char *name, const CallPath *path, uint64_t bytes)
{
    if (!bytes)
        return;
    Metric *metric = metric_declare(profile, (Metric){.name = name, .unit = "bytes"});
    MetricValue value = {.value = bytes, .measured = true};
    metric_add(metric, OF_PATH, path->index, value);
    metric_add(metric, OF_FUNCTION, path->function->index, value);
    metric_add(metric, OF_RUN, 0, value);
}

static void add_node(Profile *profile, const Format1Node *node, const NodeMapping *mapping,
                     Thread *thread)
{
    Cost count = count_of(node), time = time_of(node);
    if (mapping->counted) {
        cost_add(&mapping->counted->cost, &count);
        thread->calls += node->calls;
        thread->calls_at_least |= (node->flags & NODE_CALLS_AT_LEAST) != 0;
    }
    cost_add(&mapping->timed->cost, &time);
    add_bytes(profile, METRIC_BYTES_OUT, mapping->timed, node->bytes_out);
    add_bytes(profile, METRIC_BYTES_IN, mapping->timed, node->bytes_in);
    *time_of_kind(&thread->time, node->kind) += node->self_ns;
}

static void add_to_totals(Cost *own, Cost *parent)
{
    own->total_ns += own->self_ns;
    own->total_cpu_ns += own->self_cpu_ns;
    own->total_variance += own->self_variance;
    if (parent)
        cost_add(parent, &(Cost){.total_ns = own->total_ns,
                                 .total_cpu_ns = own->total_cpu_ns,
                                 .total_variance = own->total_variance});
}

// The cost of a path or function in an array of PathCost or FunctionCost.
static Cost *cost_in(GArray *costs, GHashTable *positions, const void *subject)
{
    unsigned position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, subject));
    if (!position) {
        position = g_array_append_vals(costs, &(PathCost){.path = subject}, 1)->len;
        g_hash_table_insert(positions, (void *)subject, GUINT_TO_POINTER(position));
    }
    return &g_array_index(costs, PathCost, position - 1).cost;
}

void tally_visit_thread(const MappedFile *mapped, const FileThread *recorded, const Thread *thread,
                        ThreadVisitor *visit, void *data)
{
    g_autofree NodeMapping *mappings = tree_map_thread(mapped, recorded);
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(PathCost));
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(FunctionCost));
    for (size_t i = 0; i < recorded->node_count; i++) {
        Cost count = count_of(&recorded->nodes[i]), time = time_of(&recorded->nodes[i]);
        if (mappings[i].counted)
            cost_add(cost_in(paths, positions, mappings[i].counted), &count);
        cost_add(cost_in(paths, positions, mappings[i].timed), &time);
    }
    for (unsigned i = paths->len; i-- > 0;) {
        PathCost *own = &g_array_index(paths, PathCost, i);
        const CallPath *parent = own->path->parent;
        add_to_totals(&own->cost, parent ? cost_in(paths, positions, parent) : NULL);
        cost_add(cost_in(functions, positions, own->path->function), &own->cost);
    }
    visit(&(ThreadCosts){thread, (void *)paths->data, paths->len, (void *)functions->data,
                         functions->len},
          data);
}

static void end_thread(Profile *profile, Thread *thread)
{
    Process *process = profile->processes->pdata[thread->process->index];
    time_split_add(&process->time, &thread->time);
    time_split_add(&profile->time, &thread->time);
}

void tally_thread(const MappedFile *mapped, const FileThread *recorded, Thread *thread)
{
    g_autofree NodeMapping *mappings = tree_map_thread(mapped, recorded);
    thread->time.overhead_ns = recorded->header->overhead_ns;
    for (size_t i = 0; i < recorded->node_count; i++)
        add_node(mapped->profile, &recorded->nodes[i], &mappings[i], thread);
    end_thread(mapped->profile, thread);
}

void tally_end_run(Profile *profile)
{
    for (unsigned i = profile->paths->len; i-- > 0;) {
        CallPath *path = profile->paths->pdata[i];
        add_to_totals(&path->cost, path->parent ? &path->parent->cost : NULL);
        cost_add(&path->function->cost, &path->cost);
        profile->samples += path->cost.samples;
    }
}

uint64_t profile_thread_count(const Profile *profile)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < profile->threads->len; i++)
        count += MAX(((const Thread *)profile->threads->pdata[i])->header.threads, 1);
    return count;
}
