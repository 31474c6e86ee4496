// Each thread's time axis: the slices of its time, and the steps of its outer loops.
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/output/threads.h"
#include "runtime/record/stacks.h"
#include "runtime/sources/timeline/loop_sites.h"
#include "runtime/sources/timeline/slices.h"

// Following a site costs about 0.1 us for each call.
#define SHORTEST_STEP_TICKS (50 * NOMINAL_TICKS_PER_US)

// A loop in a function that is called more often is no main loop.
enum { MOST_PARENT_CALLS = 2 };

// The two large parts are made when they are first needed.
// Slices take 128 KB, which a thread that mostly sleeps does not earn. Its few times are listed.
enum { MOST_LISTED = 48 };

typedef struct {
    uint64_t begin_ns, end_ns;
    Slices *slices;
    LoopSites *loop_sites;
    unsigned listed_count;
    struct {
        SliceEntry time;
        uint64_t end_ns;
    } listed[MOST_LISTED];
} TimeAxis;

static const char axis_key;

static uint64_t since_start(Moment moment)
{
    return elapsed(process.start.ns, moment.ns);
}

// A thread that takes over the trees of an earlier one also goes on with its axis.
static void begin_axis(Thread *thread)
{
    TimeAxis *axis = thread_make_data(thread, &axis_key, sizeof *axis);
    if (axis && thread->threads == 1)
        axis->begin_ns = since_start(thread->usage.moment);
}

static void end_axis(Thread *thread)
{
    TimeAxis *axis = thread_find_data(thread, &axis_key);
    if (axis)
        axis->end_ns = since_start(thread->usage.moment);
}

static Slices *add_listed(Slices *slices, const TimeAxis *axis)
{
    unsigned count = __atomic_load_n(&axis->listed_count, __ATOMIC_ACQUIRE);
    for (unsigned i = 0; slices && i < count; i++)
        slices_add(slices, axis->listed[i].time, axis->listed[i].end_ns);
    return slices;
}

static void add_time(Thread *thread, SliceEntry time, Moment end)
{
    TimeAxis *axis = thread_find_data(thread, &axis_key);
    if (!axis)
        return;
    if (axis->listed_count < MOST_LISTED) {
        axis->listed[axis->listed_count].time = time;
        axis->listed[axis->listed_count].end_ns = since_start(end);
        __atomic_store_n(&axis->listed_count, axis->listed_count + 1, __ATOMIC_RELEASE);
        return;
    }
    if (!axis->slices)
        __atomic_store_n(&axis->slices, add_listed(pages_map(sizeof *axis->slices), axis),
                         __ATOMIC_RELEASE);
    if (axis->slices)
        slices_add(axis->slices, time, since_start(end));
}

// The thread's usage has just been read, except at the end of a wrapped call.
static void add_stack_time(Thread *thread, const Stack *stack, const Metric *metric, uint64_t ns)
{
    bool runs = metric == &metric_user || metric == &metric_system;
    add_time(thread, (SliceEntry){stack->entry.index, runs ? 0 : SLICE_WAITING, ns},
             metric == &metric_in_call ? clock_now() : thread->usage.moment);
}

static void add_owner_sleep(Thread *thread, uint64_t ns)
{
    add_time(thread, (SliceEntry){thread->owner->entry.index, SLICE_WAITING | SLICE_OF_NODE, ns},
             thread->usage.moment);
}

static bool follow_site(Thread *thread, Node *site, uint64_t start, uint64_t ticks)
{
    const Node *entrance = site->parent->entered_by;
    uint64_t parent_calls = entrance ? entrance->calls : 1;
    TimeAxis *axis = thread_find_data(thread, &axis_key);
    StepTime call = {start, ticks};
    if (!axis || parent_calls > MOST_PARENT_CALLS || node_is_recursive(site))
        return false;
    if (site->timed_calls == 1) {
        site->first_start = start;
        return parent_calls <= 1;
    }
    if (site->timed_calls > 2)
        return axis->loop_sites &&
               loop_sites_continue(axis->loop_sites, site->entry.index, call, SHORTEST_STEP_TICKS);
    if (parent_calls <= 1 && !axis->loop_sites)
        __atomic_store_n(&axis->loop_sites, pages_map(sizeof *axis->loop_sites), __ATOMIC_RELEASE);
    return parent_calls <= 1 && axis->loop_sites &&
           loop_sites_begin(axis->loop_sites, site->entry.index, (StepTime){site->first_start, 0},
                            call);
}

static void note_call(Thread *thread, Node *site, uint64_t start, uint64_t ticks)
{
    site->reports_calls |= follow_site(thread, site, start, ticks);
}

static void write_part(ProfileSlicePart part, void *output)
{
    if (part.index < (part.flags & SLICE_OF_NODE ? written_nodes : written_stacks))
        output_write(output, &part, sizeof part);
}

static void write_step(ProfileLoopStep step, void *output)
{
    step.start_ns = output_ticks_to_ns(output, elapsed(process.start.ticks, step.start_ns));
    step.duration_ns = output_ticks_to_ns(output, step.duration_ns);
    if (step.site < written_nodes)
        output_write(output, &step, sizeof step);
}

static void write_axis(Output *output, const Thread *thread)
{
    const TimeAxis *axis = thread_find_data(thread, &axis_key);
    if (!axis)
        return;
    const Slices *slices = __atomic_load_n(&axis->slices, __ATOMIC_ACQUIRE);
    Slices *made = slices || !axis->listed_count ? NULL : pages_map(sizeof *made);
    slices = made ? add_listed(made, axis) : slices;
    const LoopSites *loop_sites = __atomic_load_n(&axis->loop_sites, __ATOMIC_ACQUIRE);
    ProfileTimeAxis record = {.begin_ns = axis->begin_ns,
                              .end_ns =
                                  thread->has_ended ? axis->end_ns : since_start(output->now)};
    record.slice_ns = slices ? slices_length_ns(slices) : record.end_ns + 1;
    output_begin_chunk(output, CHUNK_TIME_AXIS, sizeof record);
    output_write(output, &record, sizeof record);
    output_end_chunk(output);
    if (slices) {
        output_begin_chunk(output, CHUNK_SLICES, sizeof(ProfileSlicePart));
        slices_visit(slices, write_part, output);
        output_end_chunk(output);
    }
    if (made)
        pages_unmap(made, sizeof *made);
    if (loop_sites) {
        output_begin_chunk(output, CHUNK_LOOP_STEPS, sizeof(ProfileLoopStep));
        loop_sites_visit(loop_sites, write_step, output);
        output_end_chunk(output);
    }
}

SOURCE(time_axis, .thread_start = begin_axis, .thread_end = end_axis,
       .stack_charged = add_stack_time, .owner_slept = add_owner_sleep, .call_ended = note_call,
       .write_thread = write_axis);
