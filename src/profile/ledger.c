#include "profile/ledger.h"

#include "profile/internals.h"
#include "profile/split.h"
#include "profile/tree.h"

// The time that one pool gave to a path or function.
typedef struct {
    double ns, squares;
} Part;

// For one path or function. `round` tells for which ledger or pool the fields after it hold, so
// that nothing needs clearing in between.
typedef struct {
    uint64_t round;
    uint32_t position; // in the ledger
    uint64_t pool_round;
    Part self, total;
} Slot;

typedef struct LedgerIndex {
    uint64_t round, pool_round;
    GArray *of_paths;     // Slot, by the path's index
    GArray *of_functions; // likewise
    GPtrArray *paths_in_pool;
    GPtrArray *functions_in_pool;
} LedgerIndex;

LedgerIndex *ledger_index_new(void)
{
    LedgerIndex *index = g_new0(LedgerIndex, 1);
    index->of_paths = g_array_new(FALSE, TRUE, sizeof(Slot));
    index->of_functions = g_array_new(FALSE, TRUE, sizeof(Slot));
    index->paths_in_pool = g_ptr_array_new();
    index->functions_in_pool = g_ptr_array_new();
    return index;
}

void ledger_index_free(LedgerIndex *index)
{
    g_array_unref(index->of_paths);
    g_array_unref(index->of_functions);
    g_ptr_array_unref(index->paths_in_pool);
    g_ptr_array_unref(index->functions_in_pool);
    g_free(index);
}

static LedgerIndex *index_of(const Ledger *ledger)
{
    return ledger->mapped->profile->internals->ledger_index;
}

static Slot *slot_in(GArray *slots, uint32_t index)
{
    if (index >= slots->len)
        g_array_set_size(slots, index + 1);
    return &g_array_index(slots, Slot, index);
}

// The result is valid until another path is added. The depth of paths is limited.
static Cost *path_cost(Ledger *ledger, const CallPath *path)
{
    LedgerIndex *index = index_of(ledger);
    Slot *slot = slot_in(index->of_paths, path->index);
    if (slot->round != index->round) {
        if (path->parent)
            path_cost(ledger, path->parent);
        *slot = (Slot){.round = index->round, .position = ledger->paths->len};
        g_array_append_vals(ledger->paths, &(PathCost){.path = path}, 1);
    }
    return &g_array_index(ledger->paths, PathCost, slot->position).cost;
}

static Cost *function_cost(Ledger *ledger, const Function *function)
{
    LedgerIndex *index = index_of(ledger);
    Slot *slot = slot_in(index->of_functions, function->index);
    if (slot->round != index->round) {
        *slot = (Slot){.round = index->round, .position = ledger->functions->len};
        g_array_append_vals(ledger->functions, &(FunctionCost){.function = function}, 1);
    }
    return &g_array_index(ledger->functions, FunctionCost, slot->position).cost;
}

static void charge_calls(Ledger *ledger, uint32_t index)
{
    const ProfileNode *node = &ledger->recorded->nodes[index];
    uint16_t flags = node->flags | ledger->recorded->nodes[node->target].flags;
    Places places = placement_of_calls(ledger->placement, index);
    // The outermost call of a recursion is timed for all, and a call that has not ended is timed
    // though not yet among the timed calls.
    bool sampled =
        flags & (NODE_SAMPLED | NODE_COUNTED) ||
        (node_is_entrance(ledger->recorded, index) && node->calls > node->timed_calls + 1);
    for (const Place *place = places.places; place < places.places + places.count; place++) {
        path_cost(ledger, place->path)->flags |=
            (sampled ? COST_SAMPLED : 0) | (flags & NODE_FOLDED ? COST_FOLDED : 0);
        if (!place->counted)
            continue;
        Cost *cost = path_cost(ledger, place->counted);
        cost->calls += place->calls;
        cost->flags |= COST_COUNTED | (places.estimated ? COST_CALLS_ESTIMATED : 0) |
                       (flags & NODE_CALLS_AT_LEAST ? COST_CALLS_AT_LEAST : 0);
    }
}

static void charge_unplaced_calls(const CallPath *beneath, const Function *function, uint64_t calls,
                                  void *ledger)
{
    path_cost(ledger, beneath)->flags |= COST_MADE_UNPLACED;
    cost_add(function_cost(ledger, function),
             &(Cost){.calls = calls, .flags = COST_COUNTED | COST_SAMPLED | COST_TOOK_UNPLACED});
}

static CallPath *row_under(Profile *profile, CallPath *parent, FunctionKind kind, const char *name)
{
    CallPath *row = tree_child(profile, parent, catalog_row(profile, kind, name));
    return row ? row->recurses_to ?: row : parent;
}

// The row for time of this kind that was spent on a path.
static CallPath *row_for(const Ledger *ledger, CallPath *path, ShareKind kind)
{
    Profile *profile = ledger->mapped->profile;
    if (ledger->mapped->file->version == FORMAT_1_VERSION)
        return path;
    bool waits = kind == SHARE_BLOCKED || function_waits_for_openmp(path->function);
    bool in_no_function =
        !path->parent || (path->depth == 1 && function_is_whole_library(path->function));
    if (waits && in_no_function && ledger->recorded->header.number > 0)
        return row_under(profile, profile->root, KIND_IDLE, "(idle)");
    if (waits)
        return row_under(profile, path, KIND_WAIT,
                         kind == SHARE_BLOCKED ? "(blocked)" : "(spinning)");
    if (kind != SHARE_OWN)
        return row_under(profile, path, KIND_KERNEL,
                         kind == SHARE_KERNEL ? "(kernel)" : "(page faults)");
    return path->parent ? path : row_under(profile, path, KIND_UNPLACED, "(unplaced)");
}

static uint64_t *time_of_kind(TimeSplit *time, const Function *function)
{
    switch (function->kind) {
    case KIND_ROOT:
    case KIND_IDLE:
        return &time->idle_ns;
    case KIND_MPI:
        return function_communicates(function) ? &time->mpi_ns : &time->program_ns;
    case KIND_IO:
        return &time->io_ns;
    case KIND_WAIT:
        return &time->wait_ns;
    case KIND_KERNEL:
        return &time->kernel_ns;
    default:
        return &time->program_ns;
    }
}

static void charge(Ledger *ledger, const Share *share, CallPath *path, uint64_t ns, uint64_t cpu_ns,
                   uint64_t samples)
{
    if (!ns && !samples)
        return;
    path = row_for(ledger, path, share->kind);
    g_array_append_vals(ledger->charges, &(Charge){share, path, ns, cpu_ns}, 1);
    *time_of_kind(&ledger->time, path->function) += ns;
    Cost *cost = path_cost(ledger, path);
    cost->self_ns += ns;
    cost->self_cpu_ns += cpu_ns;
    cost->samples += samples;
    if (share->pool != PROFILE_NONE && !(cost->flags & COST_COUNTED))
        cost->flags |= COST_SAMPLED;
    // Format 1 has divided its times, and says only how many samples each rests on.
    if (!share->of_stack && ledger->recorded->nodes[share->index].flags & NODE_SAMPLED)
        cost->self_variance += (double)ns * (double)ns / (double)MAX(samples, 1);
}

static void charge_share(Ledger *ledger, const Share *share)
{
    if (share->kind == SHARE_PROFILER) {
        g_array_append_vals(ledger->charges, &(Charge){share, NULL, share->ns, share->cpu_ns}, 1);
        ledger->time.overhead_ns += share->ns;
        return;
    }
    if (share->of_stack) {
        charge(ledger, share, placement_of_stack(ledger->placement, share->index), share->ns,
               share->cpu_ns, share->samples);
        return;
    }
    Places places = placement_of_calls(ledger->placement, share->index);
    if (!places.count)
        places = placement_of_node(ledger->placement, share->index);
    Split time = {share->ns, places_weight(places)}, cpu = {share->cpu_ns, share->ns};
    for (size_t i = 0; i < places.count; i++) {
        uint64_t ns = split_take(&time, place_weight(places, i));
        charge(ledger, share, places.places[i].path, ns, split_take(&cpu, ns),
               i ? 0 : share->samples);
    }
}

static void part_add(Part *sum, Part part)
{
    sum->ns += part.ns;
    sum->squares += part.squares;
}

// Gives a slot empty parts if this is its first use in the pool, and returns whether it is.
static bool join_pool(const LedgerIndex *index, Slot *slot)
{
    if (slot->pool_round == index->pool_round)
        return false;
    slot->pool_round = index->pool_round;
    slot->self = slot->total = (Part){0};
    return true;
}

static gint deepest_first(gconstpointer a, gconstpointer b)
{
    const CallPath *one = *(CallPath *const *)a, *other = *(CallPath *const *)b;
    return (one->index < other->index) - (one->index > other->index);
}

static void add_variances(Cost *cost, const Slot *slot, Part pool)
{
    cost->self_variance +=
        shares_variance(slot->self.ns, slot->self.squares, pool.ns, pool.squares);
    cost->total_variance +=
        shares_variance(slot->total.ns, slot->total.squares, pool.ns, pool.squares);
}

// The parts of a pool add up to an exact time, so the error of a sum of them is not the sum of
// their errors. Each path's and each function's is found from its whole part of the pool.
static void end_pool(Ledger *ledger, Part pool)
{
    LedgerIndex *index = index_of(ledger);
    g_ptr_array_sort(index->paths_in_pool, deepest_first);
    for (unsigned i = 0; i < index->paths_in_pool->len; i++) {
        const CallPath *path = index->paths_in_pool->pdata[i];
        Slot *slot = slot_in(index->of_paths, path->index);
        part_add(&slot->total, slot->self);
        add_variances(path_cost(ledger, path), slot, pool);
        if (path->parent)
            part_add(&slot_in(index->of_paths, path->parent->index)->total, slot->total);
        function_cost(ledger, path->function);
        Slot *of_function = slot_in(index->of_functions, path->function->index);
        if (join_pool(index, of_function))
            g_ptr_array_add(index->functions_in_pool, path->function);
        part_add(&of_function->self, slot->self);
        part_add(&of_function->total, slot->total);
    }
    for (unsigned i = 0; i < index->functions_in_pool->len; i++) {
        const Function *function = index->functions_in_pool->pdata[i];
        add_variances(function_cost(ledger, function),
                      slot_in(index->of_functions, function->index), pool);
    }
    g_ptr_array_set_size(index->paths_in_pool, 0);
    g_ptr_array_set_size(index->functions_in_pool, 0);
    index->pool_round++;
}

static void find_errors(Ledger *ledger)
{
    LedgerIndex *index = index_of(ledger);
    uint32_t current = PROFILE_NONE;
    Part pool = {0};
    index->pool_round++;
    for (unsigned i = 0; i < ledger->charges->len; i++) {
        const Charge *charge = &g_array_index(ledger->charges, Charge, i);
        if (charge->share->pool == PROFILE_NONE)
            continue;
        if (charge->share->pool != current) {
            end_pool(ledger, pool);
            pool = (Part){0};
            current = charge->share->pool;
        }
        Part part = {(double)charge->ns, charge->share->squares};
        part_add(&pool, part);
        for (const CallPath *path = charge->path;
             path && join_pool(index, slot_in(index->of_paths, path->index)); path = path->parent)
            g_ptr_array_add(index->paths_in_pool, (void *)path);
        if (charge->path)
            part_add(&slot_in(index->of_paths, charge->path->index)->self, part);
    }
    end_pool(ledger, pool);
}

// Comes before find_errors(), so the only variances so far are independent ones.
static void sum_up(Ledger *ledger)
{
    for (unsigned i = ledger->paths->len; i-- > 0;) {
        PathCost *own = &g_array_index(ledger->paths, PathCost, i);
        Cost *cost = &own->cost;
        cost->total_ns += cost->self_ns;
        cost->total_cpu_ns += cost->self_cpu_ns;
        cost->total_variance += cost->self_variance;
        Cost *of_function = function_cost(ledger, own->path->function);
        cost_add(of_function, cost);
        of_function->flags &= ~COST_CALLS_ESTIMATED;
        if (own->path->parent)
            cost_add(path_cost(ledger, own->path->parent),
                     &(Cost){.total_ns = cost->total_ns,
                             .total_cpu_ns = cost->total_cpu_ns,
                             .total_variance = cost->total_variance});
    }
}

const Timing *ledger_timing(Ledger *ledger)
{
    if (!ledger->timing)
        ledger->timing =
            timing_new(ledger->mapped, ledger->recorded, ledger->placement, &ledger->shares);
    return ledger->timing;
}

static void narrow(Ledger *ledger)
{
    Interval period = period_in_process(ledger->mapped->profile, &ledger->mapped->file->process);
    double fraction = timing_fraction_of_life(ledger_timing(ledger), period);
    ledger->time.overhead_ns = nearest_whole((double)ledger->time.overhead_ns * fraction);
    timing_narrow(ledger->timing, &ledger->shares, period);
}

Ledger *ledger_new(const MappedFile *mapped, Callers *callers, const FileThread *recorded,
                   bool with_calls)
{
    Ledger *ledger = g_new0(Ledger, 1);
    ledger->mapped = mapped;
    ledger->recorded = recorded;
    ledger->shares = shares_divide(recorded, mapped->file->metrics);
    ledger->placement = placement_new(mapped, callers, recorded, &ledger->shares);
    const GArray *shares = ledger->shares.shares;
    ledger->charges = g_array_sized_new(FALSE, FALSE, sizeof(Charge), shares->len);
    ledger->paths = g_array_sized_new(FALSE, FALSE, sizeof(PathCost), shares->len);
    ledger->functions = g_array_new(FALSE, FALSE, sizeof(FunctionCost));
    ledger->time.overhead_ns = recorded->header.overhead_ns;
    if (mapped->profile->narrowed)
        narrow(ledger);
    ledger->time.preempted_ns = ledger->shares.preempted_ns;
    ledger->time.io_preempted_ns = ledger->shares.io_preempted_ns;
    ledger->time.io_unfinished_ns = ledger->shares.io_unfinished_ns;
    index_of(ledger)->round++;
    path_cost(ledger, mapped->profile->root);
    with_calls &= !mapped->profile->narrowed;
    if (with_calls)
        placement_add_counted(ledger->placement, !mapped->profile->calls_by_function,
                              charge_unplaced_calls, ledger);
    for (uint32_t i = 1; with_calls && i < recorded->node_count; i++)
        charge_calls(ledger, i);
    for (unsigned i = 0; i < shares->len; i++)
        charge_share(ledger, &g_array_index(shares, Share, i));
    sum_up(ledger);
    find_errors(ledger);
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    g_clear_pointer(&ledger->timing, timing_free);
    placement_free(ledger->placement);
    shares_clear(&ledger->shares);
    g_array_unref(ledger->charges);
    g_array_unref(ledger->paths);
    g_array_unref(ledger->functions);
    g_free(ledger);
}

ThreadCosts ledger_costs(const Ledger *ledger, const Thread *thread)
{
    return (ThreadCosts){thread, (const void *)ledger->paths->data, ledger->paths->len,
                         (const void *)ledger->functions->data, ledger->functions->len};
}
