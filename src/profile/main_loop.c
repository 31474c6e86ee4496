// The runtime follows each site that is called again and again by a function that is not. The sites
// of one loop have the same parent and the same number of calls. A step runs from the earliest of
// them to its next call, and the last step ends with the loop's last call.
#include "profile/timeline.h"

#include "common/error.h"
#include "profile/scan.h"

enum { FEWEST_STEPS = 3, MOST_SITES = 256 };

// Ranks that run the same loop differ a little, and the first is to be shown.
#define CLEARLY_LONGER 1.25

// The stored steps of one site.
typedef struct {
    const ProfileNode *node;
    const ProfileLoopStep *first, *last;
} Series;

typedef struct {
    const Profile *profile;
    WaitsForWorkers *waits_for_workers;
    uint64_t most_busy_ns; // of any thread
    MainLoop *best;
} Search;

void main_loop_free(MainLoop *loop)
{
    g_array_unref(loop->sample);
    g_free(loop);
}

// Leaves out the sites that were not followed to their end.
static size_t find_series(const FileThread *thread, const ProfileLoopStep *steps, size_t count,
                          Series *series)
{
    size_t found = 0;
    for (size_t first = 0, i = 0; i < count && found < MOST_SITES; i++) {
        if (!(steps[i].flags & STEP_LAST))
            continue;
        const ProfileNode *node =
            steps[i].site < thread->node_count ? &thread->nodes[steps[i].site] : NULL;
        // A call that has not ended is counted, but is no step yet.
        if (node && steps[i].site && first < i && steps[i].number + 1 >= FEWEST_STEPS &&
            node->calls <= steps[i].number + 2)
            series[found++] = (Series){node, &steps[first], &steps[i]};
        first = i + 1;
    }
    return found;
}

// A loop may be left in the middle of its body.
static bool share_a_loop(const Series *one, const Series *other)
{
    return one->node->parent == other->node->parent &&
           one->last->number <= other->last->number + 1 &&
           other->last->number <= one->last->number + 1;
}

static const Series *costliest_loop(const Series *series, size_t count)
{
    const Series *best = NULL;
    uint64_t most_ns = 0;
    for (const Series *one = series; one < series + count; one++) {
        uint64_t ns = 0;
        for (const Series *other = series; other < series + count; other++)
            ns += share_a_loop(one, other) ? other->node->timed_ns : 0;
        if (!best || ns > most_ns ||
            (ns == most_ns && one->node->timed_ns > best->node->timed_ns)) {
            best = one;
            most_ns = ns;
        }
    }
    return best;
}

static gint by_duration(gconstpointer a, gconstpointer b)
{
    uint64_t one = ((const LoopStep *)a)->duration_ns, other = ((const LoopStep *)b)->duration_ns;
    return (one > other) - (one < other);
}

static uint64_t median_ns(GArray *steps)
{
    g_autoptr(GArray) sorted = g_array_copy(steps);
    g_array_sort(sorted, by_duration);
    const LoopStep *all = (const void *)sorted->data;
    return all[(steps->len - 1) / 2].duration_ns / 2 + all[steps->len / 2].duration_ns / 2;
}

static void read_steps(MainLoop *loop, const Series *earliest, uint64_t end_ns, uint64_t offset_ns)
{
    for (const ProfileLoopStep *stored = earliest->first; stored <= earliest->last; stored++) {
        LoopStep step = {stored->number, offset_ns + stored->start_ns,
                         stored == earliest->last ? end_ns - stored->start_ns
                                                  : stored->duration_ns};
        loop->first = stored == earliest->first ? step : loop->first;
        loop->slowest = step.duration_ns > loop->slowest.duration_ns ? step : loop->slowest;
        loop->last = step;
        if (stored->flags & (STEP_IN_SAMPLE | STEP_LAST))
            g_array_append_val(loop->sample, step);
    }
    loop->steps = loop->last.number + 1;
    loop->median_ns = median_ns(loop->sample);
}

static uint64_t busy_ns(const Thread *thread)
{
    return thread->time.program_ns + thread->time.kernel_ns + thread->time.mpi_ns;
}

// A server's clock tick and its housekeeping threads also repeat from start to end. The main loop
// either does the work, or is the first thread's and waits for those that do it.
static bool is_main(const Search *search, const Chunk *chunk, const Series *costliest,
                    uint64_t span_ns)
{
    if (span_ns < chunk->process->header.wall_ns / 4 ||
        span_ns < search->profile->wall_ns / MAX(search->profile->repeats, 1) / 10)
        return false;
    if (busy_ns(chunk->thread) >= search->most_busy_ns / 4)
        return true;
    const CallPath *longest = chunk_path(chunk, costliest->last->site);
    while (longest->first_child && longest->function->kind != KIND_WAIT)
        longest = longest->first_child;
    return chunk->thread->header.number == 0 && search->waits_for_workers(longest->function);
}

static bool consider_thread(const Chunk *chunk, void *data, GError **error)
{
    Search *search = data;
    size_t count;
    const ProfileLoopStep *steps = chunk_records(chunk, sizeof *steps, &count);
    if (!steps)
        return error_set(error, "its list of steps is cut short");
    Series series[MOST_SITES];
    count = find_series(chunk_stored_thread(chunk), steps, count, series);
    const Series *costliest = costliest_loop(series, count), *earliest = costliest;
    uint64_t end_ns = 0;
    for (const Series *one = series; one < series + count; one++) {
        if (!share_a_loop(costliest, one))
            continue;
        earliest = one->first->start_ns < earliest->first->start_ns ? one : earliest;
        end_ns = MAX(end_ns, one->last->start_ns + one->last->duration_ns);
    }
    uint64_t span_ns = earliest ? end_ns - earliest->first->start_ns : 0;
    if (!earliest || !is_main(search, chunk, costliest, span_ns) ||
        (search->best && (double)span_ns < CLEARLY_LONGER * (double)search->best->span_ns))
        return true;

    const CallPath *call = chunk_path(chunk, costliest->last->site);
    const CallPath *caller = chunk_path(chunk, costliest->node->parent);
    g_clear_pointer(&search->best, main_loop_free);
    MainLoop *loop = search->best = g_new(MainLoop, 1);
    *loop = (MainLoop){
        .thread = chunk->thread,
        .function = (caller->parent || !call->parent ? caller : call->parent)->function,
        .callee = call->function,
        .span_ns = span_ns,
        .sample = g_array_new(FALSE, FALSE, sizeof(LoopStep)),
    };
    read_steps(loop, earliest, end_ns,
               chunk->process->header.start_unix_ns - search->profile->period.origin_unix_ns);
    return true;
}

MainLoop *profile_find_main_loop(Profile *profile, WaitsForWorkers *waits_for_workers)
{
    Search search = {profile, waits_for_workers, 0, NULL};
    for (unsigned i = 0; i < profile->threads->len; i++)
        search.most_busy_ns = MAX(search.most_busy_ns, busy_ns(profile->threads->pdata[i]));
    if (!profile->narrowed)
        profile_visit_chunks(profile, CHUNK_BIT(CHUNK_LOOP_STEPS), consider_thread, &search);
    return search.best;
}
