#include "profile/internals.h"

void cost_add(Cost *sum, const Cost *part)
{
    sum->calls += part->calls;
    sum->self_ns += part->self_ns;
    sum->total_ns += part->total_ns;
    sum->bytes_out += part->bytes_out;
    sum->bytes_in += part->bytes_in;
    sum->samples += part->samples;
    sum->flags |= part->flags;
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
    return time->compute_ns + time->mpi_ns + time->io_ns + time->wait_ns + time->outside_ns +
           time->overhead_ns;
}

void time_split_add(TimeSplit *sum, const TimeSplit *part)
{
    sum->compute_ns += part->compute_ns;
    sum->mpi_ns += part->mpi_ns;
    sum->io_ns += part->io_ns;
    sum->wait_ns += part->wait_ns;
    sum->outside_ns += part->outside_ns;
    sum->overhead_ns += part->overhead_ns;
}

static uint64_t *time_of_kind(TimeSplit *time, ProfileNodeKind kind)
{
    switch (kind) {
    case NODE_ROOT:
        return &time->outside_ns;
    case NODE_MPI:
        return &time->mpi_ns;
    case NODE_IO:
        return &time->io_ns;
    case NODE_WAIT:
        return &time->wait_ns;
    default:
        return &time->compute_ns;
    }
}

static void spread_add(Spread *spread, uint64_t ns, uint32_t rank)
{
    if (spread->count == 0 || ns < spread->min_ns)
        spread->min_ns = ns;
    if (spread->count == 0 || ns > spread->max_ns) {
        spread->max_ns = ns;
        spread->slowest = rank;
    }
    spread->sum_ns += ns;
    spread->count++;
}

// Returns true if this is the subtotal's first share of the round.
static bool subtotal_add(Subtotal *subtotal, uint32_t round, uint64_t ns)
{
    bool first = subtotal->round != round;
    *subtotal = (Subtotal){round, first ? ns : subtotal->ns + ns};
    return first;
}

static void add_node(const ProfileNode *node, const NodeMapping *mapping, Thread *thread)
{
    if (mapping->counted) {
        mapping->counted->cost.calls += node->calls;
        mapping->counted->cost.flags |= node->flags & NODE_CALLS_AT_LEAST;
        thread->calls += node->calls;
        thread->calls_at_least |= (node->flags & NODE_CALLS_AT_LEAST) != 0;
    }
    Cost *cost = &mapping->timed->cost;
    cost->self_ns += node->self_ns;
    cost->bytes_out += node->bytes_out;
    cost->bytes_in += node->bytes_in;
    cost->samples += node->samples;
    cost->flags |= node->flags & (NODE_FOLDED | NODE_SAMPLED);
    *time_of_kind(&thread->time, node->kind) += node->self_ns;
}

static void end_thread(Profile *profile, Thread *thread)
{
    GPtrArray *functions = profile->internals->functions_in_round;
    uint64_t hottest_ns = 0;
    for (unsigned i = 0; i < functions->len; i++) {
        FunctionRecord *record = functions->pdata[i];
        bool computes =
            record->function.kind == NODE_FUNCTION || record->function.kind == NODE_REGION;
        if (computes && (!thread->hottest || record->in_thread.ns > hottest_ns)) {
            thread->hottest = &record->function;
            hottest_ns = record->in_thread.ns;
        }
    }
    g_ptr_array_set_size(functions, 0);
    Process *process = profile->processes->pdata[thread->process->index];
    time_split_add(&process->time, &thread->time);
    time_split_add(&profile->time, &thread->time);
}

void tally_thread(const MappedFile *mapped, const FileThread *recorded, Thread *thread)
{
    ProfileInternals *internals = mapped->profile->internals;
    g_autofree NodeMapping *mappings = tree_map_thread(mapped, recorded);
    thread->time.overhead_ns = recorded->header->overhead_ns;
    for (size_t i = 0; i < recorded->node_count; i++) {
        const ProfileNode *node = &recorded->nodes[i];
        PathRecord *path = (PathRecord *)mappings[i].timed;
        FunctionRecord *function = (FunctionRecord *)path->path.function;
        add_node(node, &mappings[i], thread);
        if (subtotal_add(&path->in_rank, internals->rank_round, node->self_ns))
            g_ptr_array_add(internals->paths_in_rank, path);
        if (subtotal_add(&function->in_thread, thread->index + 1, node->self_ns))
            g_ptr_array_add(internals->functions_in_round, function);
    }
    end_thread(mapped->profile, thread);
}

// Sums the rank's paths by function, into functions_in_round.
static void sum_rank_by_function(ProfileInternals *internals)
{
    GPtrArray *paths = internals->paths_in_rank;
    for (unsigned i = 0; i < paths->len; i++) {
        PathRecord *path = paths->pdata[i];
        FunctionRecord *function = (FunctionRecord *)path->path.function;
        if (subtotal_add(&function->in_rank, internals->rank_round, path->in_rank.ns)) {
            function->total_in_rank_ns = 0;
            g_ptr_array_add(internals->functions_in_round, function);
        }
    }
    // Going backwards turns each path's self time into its total.
    for (unsigned i = paths->len; i-- > 0;) {
        PathRecord *path = paths->pdata[i];
        ((FunctionRecord *)path->path.function)->total_in_rank_ns += path->in_rank.ns;
        if (path->path.parent)
            ((PathRecord *)path->path.parent)->in_rank.ns += path->in_rank.ns;
    }
}

void tally_end_rank(Profile *profile, int rank)
{
    ProfileInternals *internals = profile->internals;
    GPtrArray *functions = internals->functions_in_round;
    if (rank >= 0) {
        profile->ranks++;
        sum_rank_by_function(internals);
    }
    for (unsigned i = 0; i < functions->len; i++) {
        FunctionRecord *record = functions->pdata[i];
        spread_add(&record->function.self_by_rank, record->in_rank.ns, rank);
        spread_add(&record->function.total_by_rank, record->total_in_rank_ns, rank);
    }
    g_ptr_array_set_size(functions, 0);
    g_ptr_array_set_size(internals->paths_in_rank, 0);
    internals->rank_round++;
}

static void count_idle_ranks(Spread *spread, uint32_t ranks)
{
    if (spread->count < ranks) {
        spread->min_ns = 0;
        spread->count = ranks;
    }
}

void tally_end_run(Profile *profile)
{
    for (unsigned i = profile->paths->len; i-- > 0;) {
        CallPath *path = profile->paths->pdata[i];
        path->cost.total_ns += path->cost.self_ns;
        if (path->parent)
            path->parent->cost.total_ns += path->cost.total_ns;
        cost_add(&path->function->cost, &path->cost);
        profile->samples += path->cost.samples;
    }
    for (unsigned i = 0; i < profile->functions->len; i++) {
        Function *function = profile->functions->pdata[i];
        count_idle_ranks(&function->self_by_rank, profile->ranks);
        count_idle_ranks(&function->total_by_rank, profile->ranks);
    }
}

double profile_overhead_percent(const Profile *profile)
{
    uint64_t all_ns = profile->root->cost.total_ns + profile->time.overhead_ns;
    return all_ns ? 100 * (double)profile->time.overhead_ns / (double)all_ns : 0;
}

uint64_t profile_thread_count(const Profile *profile)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < profile->threads->len; i++)
        count += MAX(((const Thread *)profile->threads->pdata[i])->header.threads, 1);
    return count;
}
