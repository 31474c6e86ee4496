#include "profile/timing.h"

#include <math.h>

// Less than this is missing from the slices only because samples are few.
#define LEAST_MISSING_NS 4e6
// Into how many parts the runtime divides a slice at most.
enum { SLICE_PARTS = 32 };

// Time in each slice.
typedef struct {
    double sum;
    float ns[AXIS_SLICES];
} Curve;

// The time of one path that was either running or waiting.
typedef struct {
    Curve *own; // NULL if it is in no slice
    double shares_ns, stack_shares_ns;
    const Curve *spread; // set for those that have shares
} Group;

typedef struct {
    Group groups[2]; // by whether it waits
    Curve *beneath;  // with all its callees
} PathTiming;

struct Timing {
    const FileThread *thread;
    const Placement *placement;
    ProfileTimeAxis axis;
    const ProfileSlicePart *parts;
    size_t part_count;
    GHashTable *paths; // CallPath * -> PathTiming *
    Curve life, gaps, running;
};

Interval period_in_process(const Profile *profile, const ProfileProcess *process)
{
    uint64_t start_ns = process->start_unix_ns - profile->period.origin_unix_ns;
    return (Interval){(int64_t)(profile->period.from_ns - start_ns),
                      (int64_t)(profile->period.to_ns - start_ns)};
}

static void free_path_timing(void *data)
{
    PathTiming *path = data;
    g_free(path->groups[0].own);
    g_free(path->groups[1].own);
    g_free(path->beneath);
    g_free(path);
}

static PathTiming *timing_of_path(const Timing *timing, const CallPath *path)
{
    PathTiming *found = g_hash_table_lookup(timing->paths, path);
    if (!found)
        g_hash_table_insert(timing->paths, (void *)path, found = g_new0(PathTiming, 1));
    return found;
}

static const CallPath *path_of(const Timing *timing, bool of_stack, uint32_t index)
{
    return of_stack ? placement_of_stack(timing->placement, index)
                    : placement_of_node(timing->placement, node_target(timing->thread, index))
                          .places->path;
}

static bool is_wrapped(const CallPath *path)
{
    FunctionKind kind = path->function->kind;
    return kind == KIND_MPI || kind == KIND_IO || kind == KIND_WAIT;
}

static bool share_waits(const Timing *timing, const Share *share)
{
    return share->kind == SHARE_BLOCKED ||
           (share->kind == SHARE_OWN && node_is_wrapped(timing->thread, share->owner) &&
            is_wrapped(path_of(timing, share->of_stack, share->index)));
}

static Group *group_of(const Timing *timing, const Share *share)
{
    return &timing_of_path(timing, path_of(timing, share->of_stack, share->index))
                ->groups[share_waits(timing, share)];
}

static void curve_add(Curve **curve, unsigned slice, double ns)
{
    *curve = *curve ?: g_new0(Curve, 1);
    (*curve)->ns[slice] += (float)ns;
    (*curve)->sum += ns;
}

static double part_ns(const Timing *timing, const ProfileSlicePart *part)
{
    return (double)timing->axis.slice_ns * part->units / SLICE_UNITS;
}

// NULL if it names no stack or node.
static const CallPath *path_of_part(const Timing *timing, const ProfileSlicePart *part)
{
    bool of_stack = !(part->flags & SLICE_OF_NODE);
    size_t count = of_stack ? timing->thread->stack_count : timing->thread->node_count;
    return part->index < count ? path_of(timing, of_stack, part->index) : NULL;
}

static Group *group_of_part(const Timing *timing, const CallPath *path,
                            const ProfileSlicePart *part)
{
    return &timing_of_path(timing, path)->groups[(part->flags & SLICE_WAITING) != 0];
}

static double overlap_ns(double from, double to, double other_from, double other_to)
{
    return fmax(fmin(to, other_to) - fmax(from, other_from), 0);
}

// The part of a slice in which the thread lived.
static void slice_bounds(const Timing *timing, unsigned slice, double *from, double *to)
{
    *from = fmax((double)timing->axis.slice_ns * slice, (double)timing->axis.begin_ns);
    *to = fmin((double)timing->axis.slice_ns * (slice + 1), (double)timing->axis.end_ns);
    // The last slice stands for all that follows, since a thread that sleeps merges no slices.
    if (slice == AXIS_SLICES - 1)
        *to = (double)timing->axis.end_ns;
}

static void read_axis(Timing *timing, StoredFile *file)
{
    int number = (int)(timing->thread - (const FileThread *)file->threads->data);
    timing->axis =
        (ProfileTimeAxis){file->process.wall_ns / AXIS_SLICES + 1, 0, file->process.wall_ns + 1};
    // Chunks are in the order of their threads.
    const FileChunk *chunks = (const void *)file->chunks->data;
    size_t first = 0;
    for (size_t end = file->chunks->len; first < end;)
        if (chunks[(first + end) / 2].thread < number)
            first = (first + end) / 2 + 1;
        else
            end = (first + end) / 2;
    for (size_t i = first, count; i < file->chunks->len && chunks[i].thread == number; i++) {
        if (chunks[i].kind == CHUNK_TIME_AXIS) {
            const ProfileTimeAxis *axis =
                profile_file_records(file, &chunks[i], sizeof *axis, &count);
            if (axis && count && axis->slice_ns && axis->begin_ns < axis->end_ns)
                timing->axis = *axis;
        } else if (chunks[i].kind == CHUNK_SLICES) {
            timing->parts = profile_file_records(file, &chunks[i], sizeof *timing->parts, &count);
            timing->part_count = timing->parts ? count : 0;
        }
    }
}

static void read_parts(Timing *timing)
{
    double covered_ns[AXIS_SLICES] = {0};
    for (size_t i = 0; i < timing->part_count; i++) {
        const ProfileSlicePart *part = &timing->parts[i];
        const CallPath *path = path_of_part(timing, part);
        double ns = part_ns(timing, part), from, to;
        slice_bounds(timing, part->slice, &from, &to);
        if (!path || ns == 0 || to <= from)
            continue;
        curve_add(&group_of_part(timing, path, part)->own, part->slice, ns);
        if (!(part->flags & SLICE_WAITING))
            curve_add(&(Curve *){&timing->running}, part->slice, ns);
        // A wrapped call's wall time includes its CPU samples.
        if (is_wrapped(path) && !(part->flags & SLICE_WAITING))
            continue;
        covered_ns[part->slice] += ns;
        for (; path; path = path->parent)
            curve_add(&timing_of_path(timing, path)->beneath, part->slice, ns);
    }
    for (unsigned slice = 0; slice < AXIS_SLICES; slice++) {
        double from, to;
        slice_bounds(timing, slice, &from, &to);
        timing->life.sum += timing->life.ns[slice] = (float)fmax(to - from, 0);
        timing->gaps.sum += timing->gaps.ns[slice] = (float)fmax(to - from - covered_ns[slice], 0);
    }
}

static const Curve *choose_spread(const Timing *timing, Group *group, const CallPath *path,
                                  bool waits)
{
    double missing_ns = group->shares_ns - (group->own ? group->own->sum : 0);
    if (waits && missing_ns > LEAST_MISSING_NS && timing->gaps.sum > 0)
        for (unsigned slice = 0; slice < AXIS_SLICES; slice++)
            curve_add(&group->own, slice,
                      timing->gaps.ns[slice] * fmin(missing_ns / timing->gaps.sum, 1));
    const Curve *spread = group->own ?: timing_of_path(timing, path)->groups[0].own;
    for (; !spread && path; path = path->parent)
        spread = timing_of_path(timing, path)->beneath;
    return spread ?: &timing->life;
}

Timing *timing_new(const MappedFile *mapped, const FileThread *thread, const Placement *placement,
                   const Shares *shares)
{
    Timing *timing = g_new0(Timing, 1);
    timing->thread = thread;
    timing->placement = placement;
    timing->paths = g_hash_table_new_full(NULL, NULL, NULL, free_path_timing);
    read_axis(timing, mapped->file);
    read_parts(timing);
    const Share *all = (const void *)shares->shares->data, *end = all + shares->shares->len;
    for (const Share *share = all; share < end; share++) {
        Group *group = group_of(timing, share);
        group->shares_ns += (double)share->ns;
        group->stack_shares_ns += share->of_stack ? (double)share->ns : 0;
    }
    for (const Share *share = all; share < end; share++) {
        Group *group = group_of(timing, share);
        if (!group->spread)
            group->spread =
                choose_spread(timing, group, path_of(timing, share->of_stack, share->index),
                              share_waits(timing, share));
    }
    return timing;
}

void timing_free(Timing *timing)
{
    g_hash_table_unref(timing->paths);
    g_free(timing);
}

const void *timing_class(const Timing *timing, const Share *share)
{
    return group_of(timing, share)->spread;
}

// The fraction of a slice that lies in the interval.
static double slice_within(const Timing *timing, unsigned slice, double from_ns, double to_ns)
{
    double from, to;
    slice_bounds(timing, slice, &from, &to);
    return to > from ? overlap_ns(from, to, from_ns, to_ns) / (to - from) : 0;
}

static void spread_curve(const Timing *timing, const Curve *curve, Interval interval, double *bins,
                         unsigned count)
{
    double start = (double)interval.from_ns, width = ((double)interval.to_ns - start) / count;
    memset(bins, 0, count * sizeof *bins);
    for (unsigned slice = 0; slice < AXIS_SLICES && width > 0; slice++) {
        if (curve->ns[slice] == 0)
            continue;
        double from, to;
        slice_bounds(timing, slice, &from, &to);
        unsigned bin = (unsigned)fmin(fmax((from - start) / width, 0), count);
        for (; bin < count && start + bin * width < to; bin++)
            bins[bin] +=
                curve->ns[slice] / curve->sum *
                slice_within(timing, slice, start + bin * width, start + (bin + 1) * width);
    }
}

void timing_spread(const Timing *timing, const Share *share, Interval interval, double *bins,
                   unsigned count)
{
    spread_curve(timing, group_of(timing, share)->spread, interval, bins, count);
}

void timing_running(const Timing *timing, Interval interval, double *ns, unsigned count)
{
    spread_curve(timing, &timing->running, interval, ns, count);
    for (unsigned bin = 0; bin < count; bin++)
        ns[bin] *= timing->running.sum;
}

static double curve_within(const Curve *curve, const double *within)
{
    double inside = 0, all = 0;
    for (unsigned slice = 0; slice < AXIS_SLICES; slice++) {
        inside += curve->ns[slice] * within[slice];
        all += curve->ns[slice];
    }
    return all > 0 ? inside / all : 0;
}

static void find_within(const Timing *timing, Interval interval, double *within)
{
    for (unsigned slice = 0; slice < AXIS_SLICES; slice++)
        within[slice] =
            slice_within(timing, slice, (double)interval.from_ns, (double)interval.to_ns);
}

double timing_fraction_of_life(const Timing *timing, Interval interval)
{
    double within[AXIS_SLICES];
    find_within(timing, interval, within);
    return curve_within(&timing->life, within);
}

static uint64_t scaled(uint64_t amount, double factor)
{
    return (uint64_t)fmin(round((double)amount * factor), (double)LONGEST_NS);
}

// What a stack has of running or of waiting time.
typedef struct {
    double shares_ns, within_ns;
} StackTime;

// Within a path, the stacks that the interval's slices name stand for all, so that the time of a
// line is that of the interval too.
static double *weigh_stacks(const Timing *timing, const Shares *shares, const double *within)
{
    const Share *all = (const void *)shares->shares->data;
    StackTime(*stacks)[2] = g_malloc0_n(timing->thread->stack_count, sizeof *stacks);
    for (size_t i = 0; i < timing->part_count; i++) {
        const ProfileSlicePart *part = &timing->parts[i];
        if (!(part->flags & SLICE_OF_NODE) && part->index < timing->thread->stack_count)
            stacks[part->index][(part->flags & SLICE_WAITING) != 0].within_ns +=
                part_ns(timing, part) * within[part->slice];
    }
    for (unsigned i = 0; i < shares->shares->len; i++)
        if (all[i].of_stack)
            stacks[all[i].index][share_waits(timing, &all[i])].shares_ns += (double)all[i].ns;
    double *weights = g_new0(double, shares->shares->len);
    for (unsigned i = 0; i < shares->shares->len; i++) {
        if (!all[i].of_stack || !all[i].ns)
            continue;
        StackTime stack = stacks[all[i].index][share_waits(timing, &all[i])];
        weights[i] = stack.within_ns * (double)all[i].ns / stack.shares_ns;
    }
    g_free(stacks);
    return weights;
}

// What a group has in the interval.
typedef struct {
    double fraction, weight;
} Narrowed;

void timing_narrow(const Timing *timing, Shares *shares, Interval interval)
{
    double within[AXIS_SLICES];
    find_within(timing, interval, within);
    double running = curve_within(&timing->running, within);
    Share *all = (void *)shares->shares->data;
    g_autofree double *weights = weigh_stacks(timing, shares, within);
    g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (unsigned i = 0; i < shares->shares->len; i++) {
        Group *group = group_of(timing, &all[i]);
        Narrowed *sum = g_hash_table_lookup(sums, group);
        if (!sum) {
            g_hash_table_insert(sums, group, sum = g_new0(Narrowed, 1));
            sum->fraction = curve_within(group->spread, within);
        }
        sum->weight += weights[i];
    }
    for (unsigned i = 0; i < shares->shares->len; i++) {
        Share *share = &all[i];
        Group *group = group_of(timing, share);
        const Narrowed *sum = g_hash_table_lookup(sums, group);
        double factor = sum->fraction;
        if (share->of_stack && share->ns && sum->weight > 0 && factor < 1)
            factor *= group->stack_shares_ns * weights[i] / sum->weight / (double)share->ns;
        // A call that mostly sleeps costs processor time when the thread has work, not all along.
        bool wakes = share->cpu_ns < share->ns / 2 && timing->running.sum > 0 &&
                     path_of(timing, share->of_stack, share->index)->function->kind == KIND_WAIT;
        share->ns = scaled(share->ns, factor);
        share->cpu_ns = MIN(scaled(share->cpu_ns, wakes ? running : factor), share->ns);
        share->samples = scaled(share->samples, factor);
        share->squares = fmax(share->squares * factor,
                              (double)share->ns * (double)timing->axis.slice_ns / SLICE_PARTS);
        share->pool = 0;
    }
    shares->preempted_ns =
        scaled(shares->preempted_ns,
               curve_within(timing->gaps.sum > 0 ? &timing->gaps : &timing->life, within));
}
