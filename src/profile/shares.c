#include "profile/shares.h"

#include "profile/sparse.h"
#include "profile/split.h"

#include <math.h>

// A page fault takes about a microsecond, and a hundred if it has to clear a huge page. Kernel time
// that its faults cannot explain even so was spent on something else.
enum { LONGEST_PAGE_FAULT_NS = 100 * 1000 };

enum { IN_CALL_PERIOD_NS = 1000 * 1000, LONGEST_SAMPLE_PERIOD_NS = 4000 * 1000 };

// Samples at the kernel's tick are not independent of the program. Their error is taken as twice
// the binomial one.
enum { TICK_VARIANCE_FACTOR = 4 };

typedef enum { OWNED, BLOCKED, PREEMPTED, SAMPLES, USER, SYSTEM, IN_CALL, FAULTS, FIGURES } Figure;

static const char *const figure_names[FIGURES] = {
    METRIC_OWNED, METRIC_BLOCKED, METRIC_PREEMPTED, METRIC_SAMPLES,
    METRIC_USER,  METRIC_SYSTEM,  METRIC_IN_CALL,   METRIC_PAGE_FAULTS,
};

// Lists are linked by index, and end with 0.
typedef struct {
    uint64_t of[FIGURES];
    uint32_t owner;
    uint32_t next; // with the same owner, or in the same wrapped call's site
} StackFigures;

typedef struct {
    uint64_t of[FIGURES];
    uint64_t sampled_ns;       // of the stacks that it owns
    uint64_t stack_blocked_ns; // likewise
    uint64_t weight;           // of a site, among the entrances of its path
    uint32_t first_owned;      // stack; not those that end in the owner if that is a wrapped call
    uint32_t first_ending;     // stack that ends in this site of a wrapped call
    uint32_t next_entrance;    // a path's list starts with itself
} NodeFigures;

typedef struct {
    const FileThread *thread;
    uint64_t of_thread[FIGURES];
    Sparse *nodes; // NodeFigures
    StackFigures *stacks;
    double user_scale; // see find_user_scale()
    Shares result;
} Division;

static NodeFigures *figures_of(const Division *division, uint32_t node)
{
    return sparse_at(division->nodes, node, sizeof(NodeFigures));
}

// The same for reading, which takes no memory for a node without figures.
static const NodeFigures *peek(const Division *division, uint32_t node)
{
    return sparse_peek(division->nodes, node, sizeof(NodeFigures));
}

static Figure figure_named(const char *name)
{
    Figure figure = 0;
    while (figure < FIGURES && !g_str_equal(figure_names[figure], name))
        figure++;
    return figure;
}

bool shares_use_metric(const char *name)
{
    return figure_named(name) < FAULTS;
}

static void read_values(Division *division, const GArray *metrics)
{
    const FileThread *thread = division->thread;
    g_autofree Figure *figures = g_new(Figure, metrics->len);
    for (unsigned i = 0; i < metrics->len; i++)
        figures[i] = figure_named(g_array_index(metrics, FileMetric, i).name);
    for (unsigned i = 0; i < thread->values->len; i++) {
        const ProfileValue *value = &g_array_index(thread->values, ProfileValue, i);
        Figure figure = figures[value->metric];
        if (figure == FIGURES)
            continue;
        if (value->scope == VALUE_OF_NODE)
            figures_of(division, node_target(thread, value->index))->of[figure] += value->value;
        else if (value->scope == VALUE_OF_STACK)
            division->stacks[value->index].of[figure] += value->value;
        else
            division->of_thread[figure] += value->value;
    }
}

static uint64_t sampled_ns(const StackFigures *stack)
{
    return stack->of[USER] + stack->of[SYSTEM];
}

static bool is_profiler(const Division *division, uint32_t stack)
{
    return stack && division->thread->stacks[stack].flags & STACK_PROFILER;
}

static bool ends_in_wrapped_call(const Division *division, uint32_t stack)
{
    uint32_t node = division->thread->stacks[stack].node;
    return stack && node != PROFILE_NONE && !is_profiler(division, stack) &&
           node_is_wrapped(division->thread, node);
}

static void find_owners(Division *division)
{
    const FileThread *thread = division->thread;
    for (uint32_t i = 0; i < thread->stack_count; i++) {
        const ProfileStack *frame = &thread->stacks[i];
        StackFigures *stack = &division->stacks[i];
        bool owns = i && frame->flags & STACK_TIMED && frame->node != PROFILE_NONE;
        if (i)
            stack->owner =
                owns ? node_target(thread, frame->node) : division->stacks[frame->parent].owner;
        NodeFigures *owner = figures_of(division, stack->owner);
        owner->sampled_ns += sampled_ns(stack);
        owner->stack_blocked_ns += stack->of[BLOCKED];
        uint32_t *list = &owner->first_owned;
        if (owns && ends_in_wrapped_call(division, i))
            list = &figures_of(division,
                               node_is_entrance(thread, frame->node) ? frame->node : stack->owner)
                        ->first_ending;
        stack->next = *list;
        *list = i;
    }
}

static void find_entrances(Division *division)
{
    const FileThread *thread = division->thread;
    for (uint32_t i = 1; i < thread->node_count; i++) {
        if (thread->nodes[i].target != i && node_is_entrance(thread, i)) {
            NodeFigures *path = figures_of(division, thread->nodes[i].target);
            figures_of(division, i)->next_entrance = path->next_entrance;
            path->next_entrance = i;
        }
    }
}

static uint64_t running_ns(const NodeFigures *owner)
{
    return less(owner->of[OWNED],
                owner->of[BLOCKED] + owner->of[PREEMPTED] + owner->stack_blocked_ns);
}

static uint64_t unsampled_ns(const NodeFigures *owner)
{
    return less(running_ns(owner), owner->sampled_ns);
}

// Adds up to `ns` to a figure of the owners, each taking at most what `room` gives. Returns the
// rest.
static uint64_t spread(Division *division, Figure figure, uint64_t ns,
                       uint64_t (*room)(const NodeFigures *))
{
    Split split = {0};
    for (size_t i = 0; ns && i < division->thread->node_count; i++)
        split.weight += room(peek(division, i));
    split.amount = MIN(ns, split.weight);
    ns -= split.amount;
    for (size_t i = 0; split.amount && i < division->thread->node_count; i++)
        if (sparse_has(division->nodes, i))
            figures_of(division, i)->of[figure] += split_take(&split, room(peek(division, i)));
    return ns;
}

// Short stretches off the processor are known only for the whole thread. They most likely lie where
// the clock shows more time than the samples do.
static void spread_short_stretches(Division *division, Figure figure)
{
    uint64_t ns = division->of_thread[figure];
    for (size_t i = 0; ns && i < division->thread->node_count; i++) {
        const NodeFigures *node = peek(division, i);
        ns = less(ns, node->of[figure] + (figure == BLOCKED ? node->stack_blocked_ns : 0));
    }
    spread(division, figure, spread(division, figure, ns, unsampled_ns), running_ns);
}

static void add_share(Division *division, Share share)
{
    if (share.ns || share.samples)
        g_array_append_val(division->result.shares, share);
}

static double squares_of(uint64_t ns, uint64_t samples)
{
    return (double)ns * (double)ns / (double)MAX(samples, 1);
}

// Gives a stack its part of its owner's time on a processor.
static void give_running(Division *division, uint32_t index, uint64_t ns)
{
    const StackFigures *stack = &division->stacks[index];
    uint64_t samples = stack->of[SAMPLES];
    double squares = squares_of(ns, samples);
    if (division->thread->header.flags & THREAD_TICK_CLOCK)
        squares *= TICK_VARIANCE_FACTOR;
    uint64_t kernel_ns = is_profiler(division, index) || ends_in_wrapped_call(division, index)
                             ? 0
                             : proportion(ns, stack->of[SYSTEM], sampled_ns(stack));
    double in_kernel = ns ? (double)kernel_ns / (double)ns : 0;
    Share share = {
        .kind = is_profiler(division, index) ? SHARE_PROFILER : SHARE_OWN,
        .of_stack = true,
        .index = index,
        .owner = stack->owner,
        .pool = stack->owner,
        .ns = ns - kernel_ns,
        .cpu_ns = ns - kernel_ns,
        .samples = samples - proportion(samples, kernel_ns, ns),
        .squares = squares * (1 - in_kernel),
    };
    add_share(division, share);
    bool faults = stack->of[FAULTS] > stack->of[SYSTEM] / LONGEST_PAGE_FAULT_NS;
    share.kind = faults ? SHARE_PAGE_FAULTS : SHARE_KERNEL;
    share.ns = share.cpu_ns = kernel_ns;
    share.samples = samples - share.samples;
    share.squares = squares * in_kernel;
    add_share(division, share);
}

static void give_blocked(Division *division, uint32_t index, uint64_t ns)
{
    ShareKind kind = ends_in_wrapped_call(division, index) ? SHARE_OWN : SHARE_BLOCKED;
    add_share(division,
              (Share){kind, true, index, division->stacks[index].owner, PROFILE_NONE, .ns = ns});
}

// Hands both amounts out to the stacks that a node owns. The root's list ends with the empty stack.
static void give_to_stacks(Division *division, uint32_t owner, Split *running, Split *blocked)
{
    const StackFigures *stacks = division->stacks;
    uint32_t first = figures_of(division, owner)->first_owned;
    for (uint32_t i = first; i; i = stacks[i].next)
        give_running(division, i, split_take(running, sampled_ns(&stacks[i])));
    if (owner == 0)
        give_running(division, 0, split_take(running, sampled_ns(&stacks[0])));
    for (uint32_t i = first; i; i = stacks[i].next)
        give_blocked(division, i, split_take(blocked, stacks[i].of[BLOCKED]));
}

static uint64_t sum_of_list(const Division *division, uint32_t first, Figure figure)
{
    uint64_t sum = 0;
    for (uint32_t i = first; i; i = division->stacks[i].next)
        sum += division->stacks[i].of[figure];
    return sum;
}

// Weighs the entrances of a path by the time that they took, and returns the sum of the weights.
static uint64_t weigh_entrances(Division *division, uint32_t path, uint64_t ns)
{
    const ProfileNode *nodes = division->thread->nodes;
    if (!figures_of(division, path)->next_entrance)
        return figures_of(division, path)->weight = 1;
    // Time beyond that of the calls that ended is in one that has not.
    Split unfinished = {.amount = ns};
    for (uint32_t i = path; i; i = figures_of(division, i)->next_entrance) {
        unfinished.amount = less(unfinished.amount, nodes[i].timed_ns);
        unfinished.weight += less(nodes[i].calls, nodes[i].timed_calls);
    }
    uint64_t sum = 0;
    for (uint32_t i = path; i; i = figures_of(division, i)->next_entrance) {
        uint64_t timed_ns =
            nodes[i].timed_ns + split_take(&unfinished, less(nodes[i].calls, nodes[i].timed_calls));
        sum += figures_of(division, i)->weight = timed_ns ?: nodes[i].calls;
    }
    return sum ?: (figures_of(division, figures_of(division, path)->next_entrance)->weight = 1);
}

// Passes the share of a wrapped call's site on to the stacks that were seen to end there.
static void give_to_callers(Division *division, Share whole)
{
    uint32_t site = whole.index, first = figures_of(division, site)->first_ending;
    Figure figure = sum_of_list(division, first, IN_CALL) ? IN_CALL : SAMPLES;
    Split time = {whole.ns, sum_of_list(division, first, figure)};
    if (!time.weight || whole.kind != SHARE_OWN) {
        add_share(division, whole);
        return;
    }
    Split cpu = {whole.cpu_ns, whole.ns};
    for (uint32_t i = first; i; i = division->stacks[i].next) {
        const uint64_t *of = division->stacks[i].of;
        uint64_t ns = split_take(&time, of[figure]);
        uint64_t seen = figure == IN_CALL ? of[IN_CALL] / IN_CALL_PERIOD_NS : of[SAMPLES];
        add_share(division, (Share){SHARE_OWN, true, i, whole.owner, site, ns, split_take(&cpu, ns),
                                    of[SAMPLES], squares_of(ns, seen)});
    }
}

// Time that no stack accounts for stays with the owner.
static void give_to_entrances(Division *division, uint32_t owner, ShareKind kind, uint64_t ns,
                              uint64_t cpu_ns)
{
    uint64_t samples = kind == SHARE_OWN ? figures_of(division, owner)->of[SAMPLES] : 0;
    if (!ns && !samples)
        return;
    Split time = {ns, weigh_entrances(division, owner, ns)}, cpu = {cpu_ns, ns};
    uint32_t i = owner;
    do {
        uint64_t part_ns = split_take(&time, figures_of(division, i)->weight);
        give_to_callers(division, (Share){kind, false, i, owner, PROFILE_NONE, part_ns,
                                          split_take(&cpu, part_ns), i == owner ? samples : 0, 0});
    } while ((i = figures_of(division, i)->next_entrance));
}

static uint64_t unfinished_ns(const Division *division, uint32_t path)
{
    uint64_t ns = peek(division, path)->of[OWNED];
    bool may_go_on = false;
    for (uint32_t i = path; i; i = peek(division, i)->next_entrance) {
        const ProfileNode *node = &division->thread->nodes[i];
        ns = less(ns, node->timed_ns);
        may_go_on |= node->calls > node->timed_calls;
    }
    return may_go_on ? ns : 0;
}

static void divide_wrapped_call(Division *division, uint32_t index)
{
    const NodeFigures *owner = figures_of(division, index);
    uint32_t first = owner->first_owned;
    uint64_t beneath_ns = sum_of_list(division, first, USER) + sum_of_list(division, first, SYSTEM);
    uint64_t asleep_ns = sum_of_list(division, first, BLOCKED);
    Split running = {MIN(beneath_ns, running_ns(owner)), beneath_ns};
    Split blocked = {MIN(asleep_ns, owner->of[OWNED] - running.amount), asleep_ns};
    uint64_t kept_ns = owner->of[OWNED] - running.amount - blocked.amount;
    uint64_t kept_cpu_ns = running_ns(owner) - running.amount;
    // A call that waits would have gone on waiting, but I/O was held up.
    if (division->thread->nodes[index].kind == NODE_IO) {
        uint64_t preempted_ns = MIN(owner->of[PREEMPTED], less(kept_ns, kept_cpu_ns));
        kept_ns -= preempted_ns;
        division->result.preempted_ns += preempted_ns;
        division->result.io_preempted_ns += preempted_ns;
        division->result.io_unfinished_ns += unfinished_ns(division, index);
    }
    give_to_stacks(division, index, &running, &blocked);
    give_to_entrances(division, index, SHARE_OWN, kept_ns, kept_cpu_ns);
}

// The task clock also runs while a hypervisor has the processor, which makes all its samples stand
// for too much. This is the factor that leaves the kernel's time its sum. Owners without samples
// count too, since their time in the kernel is in the samples of others.
static double find_user_scale(const Division *division)
{
    double user_ns = 0, left_ns = 0;
    for (uint32_t i = 0; i < division->thread->node_count; i++) {
        const NodeFigures *owner = peek(division, i);
        if (!owner->of[OWNED] || node_is_wrapped(division->thread, i))
            continue;
        double system_ns = (double)sum_of_list(division, owner->first_owned, SYSTEM);
        user_ns += (double)owner->sampled_ns - system_ns;
        left_ns += (double)running_ns(owner) - system_ns;
    }
    return user_ns > 0 ? CLAMP(left_ns / user_ns, 0.5, 1) : 1;
}

// The task clock takes no samples in the kernel, whose time goes to the next sample instead. That
// may have another owner. So where the samples in the program cannot explain the difference by
// chance, the kernel's time is what they leave of the owner's.
static void correct_kernel_time(Division *division, uint32_t index)
{
    NodeFigures *owner = figures_of(division, index);
    uint32_t first = owner->first_owned;
    uint64_t system_ns = sum_of_list(division, first, SYSTEM);
    uint64_t user_ns = owner->sampled_ns - system_ns,
             samples = sum_of_list(division, first, SAMPLES);
    if (!system_ns || !samples || division->thread->header.flags & THREAD_TICK_CLOCK)
        return;
    double true_user_ns = (double)user_ns * division->user_scale;
    double left_ns = (double)running_ns(owner) - true_user_ns;
    double chance_ns = true_user_ns / (double)samples * (1 + sqrt((double)samples));
    left_ns = fabs(left_ns - (double)system_ns) > chance_ns ? MAX(left_ns, 0) : (double)system_ns;
    Split kernel = {(uint64_t)fmin(left_ns / division->user_scale, (double)LONGEST_NS), system_ns};
    owner->sampled_ns = user_ns + kernel.amount;
    for (uint32_t i = first; i; i = division->stacks[i].next)
        division->stacks[i].of[SYSTEM] = split_take(&kernel, division->stacks[i].of[SYSTEM]);
}

// A function that does little but make long system calls gets no sample that could carry their
// time. It shows only in samples that are missing beyond any chance, and in the thread's total.
static uint64_t take_unsampled_kernel_time(Division *division, uint32_t index)
{
    const NodeFigures *owner = figures_of(division, index);
    double samples = (double)sum_of_list(division, owner->first_owned, SAMPLES);
    if (!division->thread->header.samples || division->thread->header.flags & THREAD_TICK_CLOCK ||
        sum_of_list(division, owner->first_owned, SYSTEM) ||
        (double)unsampled_ns(owner) < LONGEST_SAMPLE_PERIOD_NS * (5 + 4 * sqrt(samples)))
        return 0;
    uint64_t ns = MIN(unsampled_ns(owner), division->of_thread[SYSTEM]);
    division->of_thread[SYSTEM] -= ns;
    return ns;
}

static void divide_other(Division *division, uint32_t index)
{
    correct_kernel_time(division, index);
    const NodeFigures *owner = figures_of(division, index);
    uint64_t off_ns = owner->of[OWNED] - running_ns(owner);
    uint64_t asleep_ns = owner->of[BLOCKED] + owner->stack_blocked_ns;
    uint64_t kernel_ns = take_unsampled_kernel_time(division, index);
    Split running = {running_ns(owner) - kernel_ns, owner->sampled_ns};
    Split blocked = {MIN(asleep_ns, off_ns), asleep_ns};
    division->result.preempted_ns += off_ns - blocked.amount;
    give_to_stacks(division, index, &running, &blocked);
    give_to_entrances(division, index, SHARE_OWN, running.amount, running.amount);
    give_to_entrances(division, index, SHARE_KERNEL, kernel_ns, kernel_ns);
    give_to_entrances(division, index, SHARE_BLOCKED, blocked.amount, 0);
}

Shares shares_divide(const FileThread *thread, const GArray *metrics)
{
    g_auto(Sparse) nodes = sparse_new(thread->node_count, sizeof(NodeFigures));
    g_autofree StackFigures *stacks = g_new0(StackFigures, thread->stack_count);
    Division division = {.thread = thread, .nodes = &nodes, .stacks = stacks};
    division.result.shares = g_array_sized_new(FALSE, FALSE, sizeof(Share), thread->stack_count);
    read_values(&division, metrics);
    find_owners(&division);
    find_entrances(&division);
    spread_short_stretches(&division, BLOCKED);
    spread_short_stretches(&division, PREEMPTED);
    division.user_scale = find_user_scale(&division);
    for (uint32_t i = 0; i < thread->node_count; i++) {
        if (!sparse_has(&nodes, i) || node_target(thread, i) != i)
            continue;
        if (node_is_wrapped(thread, i))
            divide_wrapped_call(&division, i);
        else
            divide_other(&division, i);
    }
    return division.result;
}

void shares_clear(Shares *shares)
{
    g_clear_pointer(&shares->shares, g_array_unref);
}

double shares_variance(double part_ns, double part_squares, double pool_ns, double pool_squares)
{
    if (part_ns <= 0 || part_ns >= pool_ns)
        return 0;
    double share = part_ns / pool_ns;
    return (1 - share) * (1 - share) * part_squares +
           share * share * MAX(pool_squares - part_squares, 0);
}
