#include "analysis/repeats.h"

#include "analysis/memory.h"
#include "analysis/usage.h"

#include <math.h>

// A library's helper thread has none of the user's functions, and less than this share of the
// busiest thread's processor time.
enum { HELPER_PERCENT = 2 };

static uint64_t running_ns(const Thread *thread)
{
    return thread->time.program_ns + thread->time.kernel_ns + thread->time.mpi_ns;
}

// Processes outside an MPI job mostly take turns, so the one with the most threads counts.
static unsigned count_working_threads(const Work *work)
{
    const Profile *profile = work->profile;
    uint64_t most_ns = 0;
    for (unsigned i = 0; i < profile->threads->len; i++)
        most_ns = MAX(most_ns, running_ns(profile->threads->pdata[i]));
    unsigned all = 0, in_rank = 0;
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        int rank = process_rank(profile, process);
        unsigned own = 0;
        for (unsigned j = process->first_thread; j < process->first_thread + process->thread_count;
             j++) {
            const Function *hottest = work->by_thread[j].hottest;
            own += (hottest && hottest->module) ||
                   running_ns(profile->threads->pdata[j]) > most_ns / 100 * HELPER_PERCENT;
        }
        if (i == 0 || rank != process_rank(profile, profile->processes->pdata[i - 1]))
            in_rank = 0;
        if (rank >= 0 && own > in_rank) {
            all += own - in_rank;
            in_rank = own;
        }
    }
    return MAX(all, MAX(profile->ranks, 1));
}

// The kernel counts a thread's sleeps, but not their length, so on a busy machine some of its wait
// for a processor is taken for sleep outside the timed calls. Some passes before the thread is
// recorded.
static double preempted_ns(const Work *work)
{
    enum { MISTAKEN_PERCENT = 20 };
    double known_ns = (double)usage_of(work->profile).preempted_ns, doubtful_ns = 0;
    for (unsigned i = 0; i < work->profile->functions->len; i++) {
        const Function *function = work->profile->functions->pdata[i];
        if (function->kind == KIND_WAIT && g_str_equal(function->name, "(blocked)"))
            doubtful_ns += (double)work_of_function(work, function).self_ns;
    }
    for (unsigned i = 0; i < work->profile->threads->len; i++) {
        const Thread *thread = work->profile->threads->pdata[i];
        if (thread->header.number == 0)
            doubtful_ns += fmax(0, (double)thread->process->header.wall_ns -
                                       (double)time_split_sum(&thread->time));
    }
    return known_ns + fmin(doubtful_ns, known_ns * MISTAKEN_PERCENT / 100);
}

static void add_run(Repeats *repeats, const Work *work, unsigned repeat)
{
    const Profile *profile = work->profile;
    double wall = (double)profile->wall_ns, cpu = (double)profile->root->cost.total_cpu_ns;
    double preempted = preempted_ns(work);
    double runnable_threads = wall > 0 ? fmax(1, (cpu + preempted) / wall) : 1;
    repeats->run[RUN_WALL][repeat] = wall;
    wall -= (double)profile->time.overhead_ns / runnable_threads;
    repeats->run[RUN_CPU][repeat] = cpu;
    repeats->run[RUN_PREEMPTED][repeat] = preempted;
    repeats->run[RUN_UNHINDERED][repeat] = fmax(0, wall - preempted / runnable_threads);
    repeats->run[RUN_UNHINDERED_AT_LEAST][repeat] = fmax(0, wall - preempted);
    repeats->threads = MAX(repeats->threads, count_working_threads(work));
}

typedef double FunctionFigures[FIGURES];

static void add_paths(FunctionFigures *figures, const Work *work)
{
    const GPtrArray *paths = work->profile->paths;
    g_autofree uint64_t *busy_ns = g_new0(uint64_t, paths->len);
    g_autofree uint64_t *own_ns = g_new0(uint64_t, paths->len);
    for (unsigned i = paths->len; --i > 0;) {
        const CallPath *path = paths->pdata[i];
        busy_ns[i] += function_is_busy(path->function) ? path->cost.self_cpu_ns : 0;
        busy_ns[path->parent->index] += busy_ns[i];
        own_ns[i] += work_of_path(work, path).self_ns;
        figures[path->function->index][FIGURE_BUSY] += (double)busy_ns[i];
        if (function_activity(path->function) == ACTIVITY_COMPUTE || path->depth == 1)
            figures[path->function->index][FIGURE_OWN] += (double)own_ns[i];
        else
            own_ns[path->parent->index] += own_ns[i];
    }
}

static void add_allocations(FunctionFigures *figures, Profile *profile)
{
    g_autoptr(Memory) memory = memory_of(profile, NULL);
    bool all_counted = true;
    for (unsigned i = 0; i < memory->processes->len; i++)
        all_counted &= g_array_index(memory->processes, ProcessHeap, i).is_counted;
    for (unsigned i = 0; !all_counted && i < profile->functions->len; i++)
        figures[i][FIGURE_ALLOCATIONS] = NAN;
    for (unsigned i = 0; i < memory->functions->len; i++) {
        const HeapUser *user = &g_array_index(memory->functions, HeapUser, i);
        if (user->place.function)
            figures[user->place.function->index][FIGURE_ALLOCATIONS] +=
                user->use.is_estimated ? NAN : (double)user->use.allocations;
    }
}

static void add_repeat(Repeats *repeats, const Work *work, unsigned repeat)
{
    const Profile *profile = work->profile;
    g_autofree FunctionFigures *figures = g_new0(FunctionFigures, profile->functions->len);
    add_run(repeats, work, repeat);
    add_paths(figures, work);
    add_allocations(figures, work->profile);
    for (unsigned i = 1; i < profile->functions->len; i++) {
        const Function *function = profile->functions->pdata[i];
        Cost cost = work_of_function(work, function);
        figures[i][FIGURE_SELF] = (double)cost.self_ns;
        figures[i][FIGURE_TOTAL] = (double)cost.total_ns;
        figures[i][FIGURE_CALLS] = (double)cost.calls;
        Namesakes *namesakes = g_hash_table_lookup(repeats->by_name, function->name);
        for (Figure figure = 0; namesakes && figure < FIGURES; figure++)
            namesakes->values[figure * repeats->count + repeat] += figures[i][figure];
    }
}

Repeats *repeats_new(Analysis *analysis)
{
    const Profile *profile = analysis->profile;
    Repeats *repeats = g_new(Repeats, 1);
    *repeats = (Repeats){.analysis = analysis,
                         .all = g_ptr_array_new_with_free_func(g_free),
                         .by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    repeats->count = MAX(profile->repeats, 1);
    for (RunFigure figure = 0; figure < RUN_FIGURES; figure++)
        repeats->run[figure] = g_new0(double, repeats->count);
    for (unsigned i = 1; i < profile->functions->len; i++) {
        const Function *function = profile->functions->pdata[i];
        Namesakes *namesakes = g_hash_table_lookup(repeats->by_name, function->name);
        if (!namesakes) {
            namesakes = g_malloc0(sizeof *namesakes + sizeof(double) * FIGURES * repeats->count);
            namesakes->function = function;
            g_hash_table_insert(repeats->by_name, (char *)function->name, namesakes);
            g_ptr_array_add(repeats->all, namesakes);
        }
        Cost work = work_of_function(analysis->work, function);
        cost_add(&namesakes->work, &work);
    }
    if (repeats->count == 1)
        add_repeat(repeats, analysis->work, 0);
    for (unsigned i = 0; repeats->count > 1 && i < repeats->count; i++) {
        g_autoptr(Analysis) one = analysis_load_repeat(analysis, i + 1);
        if (one)
            add_repeat(repeats, one->work, i);
        else
            analysis->profile->incomplete = true;
    }
    return repeats;
}

void repeats_free(Repeats *repeats)
{
    for (RunFigure figure = 0; figure < RUN_FIGURES; figure++)
        g_free(repeats->run[figure]);
    g_hash_table_unref(repeats->by_name);
    g_ptr_array_unref(repeats->all);
    g_free(repeats);
}

Estimate repeats_run_estimate(const Repeats *repeats, RunFigure figure)
{
    return estimate_of(repeats->run[figure], repeats->count);
}

const Namesakes *repeats_find(const Repeats *repeats, const char *name)
{
    return g_hash_table_lookup(repeats->by_name, name);
}

double namesakes_value(const Repeats *repeats, const Namesakes *namesakes, Figure figure,
                       unsigned repeat)
{
    return namesakes ? namesakes->values[figure * repeats->count + repeat] : 0;
}

Estimate namesakes_estimate(const Repeats *repeats, const Namesakes *namesakes, Figure figure)
{
    if (!namesakes)
        return (Estimate){.count = repeats->count, .is_constant = true};
    return estimate_of(&namesakes->values[(size_t)figure * repeats->count], repeats->count);
}
