#include "analysis/work.h"

#include "analysis/idle.h"
#include "profile/files.h"
#include "profile/run_details.h"

// Time that one thread spent on one path, and that may be set apart.
typedef struct {
    const CallPath *path;
    uint32_t thread;
    WaitCause cause; // WAIT_CONTENTION stands for MPI's set-up
    uint64_t ns;
} Candidate;

struct WorkSurvey {
    GArray *candidates;
    GPtrArray *hottest;  // by thread
    GHashTable *causes;  // Function * -> 1 + its WaitCause
    GHashTable *servers; // the Process * and Thread * that accept connections
};

Activity function_activity(const Function *function)
{
    switch (function->kind) {
    case KIND_LIBRARY:
        return ACTIVITY_LIBRARY;
    case KIND_KERNEL:
        return ACTIVITY_KERNEL;
    case KIND_IO:
        return ACTIVITY_IO;
    case KIND_MPI:
        return function_communicates(function) ? ACTIVITY_MPI : ACTIVITY_LIBRARY;
    case KIND_WAIT:
        return ACTIVITY_WAIT;
    case KIND_ROOT:
    case KIND_IDLE:
        return ACTIVITY_OUTSIDE;
    default:
        return ACTIVITY_COMPUTE;
    }
}

const char *activity_name(Activity activity)
{
    static const char *const names[ACTIVITIES] = {"compute", "library", "kernel", "io",
                                                  "mpi",     "wait",    "outside"};
    return names[activity];
}

bool function_is_busy(const Function *function)
{
    return function_activity(function) <= ACTIVITY_IO;
}

bool function_starts_or_ends_mpi(const Function *function)
{
    static const char *const names[] = {
        "MPI_Init",         "MPI_Init_thread",      "MPI_Finalize",
        "MPI_Session_init", "MPI_Session_finalize", "MPI_T_init_thread",
        "MPI_T_finalize",   MPI_LOADING_WRAPPERS,   NULL};
    return function->kind == KIND_MPI && g_strv_contains(names, function->name);
}

WorkSurvey *work_survey_new(void)
{
    WorkSurvey *survey = g_new(WorkSurvey, 1);
    *survey = (WorkSurvey){g_array_new(FALSE, FALSE, sizeof(Candidate)), g_ptr_array_new(),
                           g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    return survey;
}

void work_survey_free(WorkSurvey *survey)
{
    g_array_unref(survey->candidates);
    g_ptr_array_unref(survey->hottest);
    g_hash_table_unref(survey->causes);
    g_hash_table_unref(survey->servers);
    g_free(survey);
}

static WaitCause cause_of(WorkSurvey *survey, const Function *function)
{
    if (function_activity(function) == ACTIVITY_OUTSIDE)
        return WAIT_THREAD;
    // It may be of a file too: see keep_only_pipes.
    if (function->kind == KIND_IO && wait_transfer_of(function->name) != FILE_OTHER)
        return WAIT_PIPE;
    if (function->kind != KIND_WAIT)
        return WAIT_CONTENTION;
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(survey->causes, function));
    if (!known) {
        known = 1 + wait_cause_of(function->name);
        g_hash_table_insert(survey->causes, (void *)function, GUINT_TO_POINTER(known));
    }
    return known - 1;
}

// What MPI_Init has the kernel or a library do belongs to it too.
static bool is_mpi_setup(const CallPath *path)
{
    while (path->parent && path->function->kind != KIND_MPI && !path->function->module)
        path = path->parent;
    return function_starts_or_ends_mpi(path->function);
}

static const Function *hottest_of(const ThreadCosts *costs)
{
    const FunctionCost *hottest = NULL;
    for (size_t i = 0; i < costs->function_count; i++) {
        const FunctionCost *own = &costs->functions[i];
        if (function_activity(own->function) <= ACTIVITY_LIBRARY &&
            own->function->kind != KIND_UNPLACED &&
            (!hottest || own->cost.self_ns > hottest->cost.self_ns))
            hottest = own;
    }
    return hottest ? hottest->function : NULL;
}

bool program_is_mpi_launcher(const char *path)
{
    static const char *const names[] = {"orterun", "orted",           "prterun", "prte",
                                        "prted",   "mpiexec.hydra",   "mpirun",  "mpiexec",
                                        "srun",    "hydra_pmi_proxy", "salloc",  NULL};
    const char *slash = strrchr(path, '/');
    return g_strv_contains(names, slash ? slash + 1 : path);
}

void work_survey_thread(const ThreadCosts *costs, void *data)
{
    WorkSurvey *survey = data;
    const Thread *thread = costs->thread;
    g_ptr_array_add(survey->hottest, (void *)hottest_of(costs));
    bool is_launcher = program_is_mpi_launcher(thread->process->program);
    for (const PathCost *own = costs->paths; own < costs->paths + costs->path_count; own++) {
        const Function *function = own->path->function;
        Candidate candidate = {own->path, thread->index, cause_of(survey, function),
                               own->cost.self_ns - MIN(own->cost.self_cpu_ns, own->cost.self_ns)};
        // An idle worker may spin.
        if (function->kind == KIND_IDLE)
            candidate.ns = own->cost.self_ns;
        bool is_busy_launcher = is_launcher && candidate.cause == WAIT_CONTENTION;
        if (is_busy_launcher || is_mpi_setup(own->path))
            candidate = (Candidate){own->path, thread->index, WAIT_CONTENTION, own->cost.self_ns};
        else if (candidate.cause == WAIT_CONTENTION)
            continue;
        if (candidate.ns)
            g_array_append_val(survey->candidates, candidate);
        // MPI libraries connect their ranks with sockets too.
        if (wait_accepts(function->name) && thread->process->header.rank < 0) {
            g_hash_table_add(survey->servers, (void *)thread);
            g_hash_table_add(survey->servers, (void *)thread->process);
        }
    }
}

static WaitCause final_cause(const Profile *profile, const WorkSurvey *survey,
                             const Candidate *candidate)
{
    const Thread *thread = profile->threads->pdata[candidate->thread];
    bool serves = g_hash_table_contains(survey->servers, thread->process);
    return candidate->cause == WAIT_DESCRIPTOR && serves ? WAIT_REQUEST : candidate->cause;
}

// Threads that work together: those of one rank of one job, or those outside all jobs of a round,
// which come last.
static int compare_teams(const Process *one, const Process *other)
{
    uint32_t keys[2][3];
    for (int i = 0; i < 2; i++) {
        const Process *process = i ? other : one;
        keys[i][0] = process->round;
        keys[i][1] = (uint32_t)process->header.rank;
        keys[i][2] = process->header.rank < 0 ? 0 : process->part;
    }
    for (int key = 0; key < 3; key++)
        if (keys[0][key] != keys[1][key])
            return keys[0][key] < keys[1][key] ? -1 : 1;
    return 0;
}

static gint by_team(gconstpointer a, gconstpointer b)
{
    return compare_teams((*(Thread *const *)a)->process, (*(Thread *const *)b)->process);
}

// A rank waits only for its own threads here. The processes outside the jobs wait for all: they are
// their launchers.
static void find_idle_by_team(const Profile *profile, ThreadWaits *waits)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_extend(order, profile->threads, NULL, NULL);
    g_ptr_array_sort(order, by_team);
    Thread *const *threads = (Thread *const *)order->pdata;
    g_autofree ThreadWaits *team = g_new(ThreadWaits, order->len);
    g_autofree uint64_t *ranks_ns = g_new0(uint64_t, profile->rounds);
    for (unsigned first = 0, count; first < order->len; first += count) {
        const Process *process = threads[first]->process;
        Span span = {0};
        for (count = 0; first + count < order->len &&
                        compare_teams(process, threads[first + count]->process) == 0;
             count++) {
            span_add(&span, &threads[first + count]->process->header);
            team[count] = waits[threads[first + count]->index];
        }
        uint64_t elsewhere_ns = process->header.rank < 0 ? ranks_ns[process->round] : 0;
        ranks_ns[process->round] += idle_find(team, count, span_ns(span), elsewhere_ns);
        for (unsigned i = 0; i < count; i++)
            waits[threads[first + i]->index] = team[i];
    }
}

static ThreadWaits *find_waits(const Profile *profile, const WorkSurvey *survey)
{
    ThreadWaits *waits = g_new0(ThreadWaits, profile->threads->len);
    for (unsigned i = 0; i < profile->threads->len; i++) {
        const Thread *thread = profile->threads->pdata[i];
        waits[i].all_ns = time_split_sum(&thread->time);
        waits[i].takes_requests =
            thread->header.number == 0 || g_hash_table_contains(survey->servers, thread);
    }
    for (unsigned i = 0; i < survey->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(survey->candidates, Candidate, i);
        waits[candidate->thread].waited_ns[final_cause(profile, survey, candidate)] +=
            candidate->ns;
    }
    find_idle_by_team(profile, waits);
    return waits;
}

static gint longest_first(gconstpointer a, gconstpointer b)
{
    uint64_t one = (*(Candidate *const *)a)->ns, other = (*(Candidate *const *)b)->ns;
    return (one < other) - (one > other);
}

// Calls are not recorded by file. A process's time at pipes is taken to be that of its reads and
// writes that slept the longest, and the rest is I/O, which is never idle. A call that never ended
// is taken to be at a pipe too.
static void keep_only_pipes(Profile *profile, GArray *candidates)
{
    g_autoptr(GPtrArray) transfers = g_ptr_array_new();
    for (unsigned i = 0; i < candidates->len; i++)
        if (g_array_index(candidates, Candidate, i).cause == WAIT_PIPE)
            g_ptr_array_add(transfers, &g_array_index(candidates, Candidate, i));
    g_ptr_array_sort(transfers, longest_first);
    g_autofree ProfileFile *pipes = transfers->len ? profile_read_pipes(profile) : NULL;
    g_autofree uint64_t *unfinished_ns = g_new(uint64_t, profile->threads->len);
    for (unsigned i = 0; i < profile->threads->len; i++)
        unfinished_ns[i] = ((const Thread *)profile->threads->pdata[i])->time.io_unfinished_ns;
    for (unsigned i = 0; pipes && i < transfers->len; i++) {
        Candidate *transfer = transfers->pdata[i];
        const Thread *thread = profile->threads->pdata[transfer->thread];
        uint64_t *left_ns =
            &pipes[thread->process->index].ns[wait_transfer_of(transfer->path->function->name)];
        uint64_t open_ns = MIN(transfer->ns, unfinished_ns[transfer->thread]);
        uint64_t ended_ns = MIN(transfer->ns - open_ns, *left_ns);
        unfinished_ns[transfer->thread] -= open_ns;
        *left_ns -= ended_ns;
        transfer->ns = open_ns + ended_ns;
    }
}

static void set_apart(Work *work, const WorkSurvey *survey)
{
    keep_only_pipes(work->profile, survey->candidates);
    g_autofree ThreadWaits *waits = find_waits(work->profile, survey);
    for (unsigned i = 0; i < survey->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(survey->candidates, Candidate, i);
        const ThreadWaits *thread = &waits[candidate->thread];
        WaitCause cause = final_cause(work->profile, survey, candidate);
        uint64_t ns = candidate->ns;
        if (cause != WAIT_CONTENTION && ns)
            ns = (unsigned __int128)ns * thread->idle_ns[cause] / thread->waited_ns[cause];
        *(cause == WAIT_CONTENTION ? &work->mpi_setup_ns : &work->idle_ns) += ns;
        work->apart_by_path[candidate->path->index].self_ns += ns;
        work->by_thread[candidate->thread].apart_ns += ns;
    }
}

static void sum_up(Work *work)
{
    for (unsigned i = work->profile->paths->len; i-- > 0;) {
        const CallPath *path = work->profile->paths->pdata[i];
        TimeApart *apart = &work->apart_by_path[i];
        apart->total_ns += apart->self_ns;
        if (path->parent)
            work->apart_by_path[path->parent->index].total_ns += apart->total_ns;
        work->apart_by_function[path->function->index].self_ns += apart->self_ns;
        work->apart_by_function[path->function->index].total_ns += apart->total_ns;
        uint64_t ns = path->cost.self_ns - apart->self_ns;
        work->ns_by_activity[function_activity(path->function)] += ns;
        work->ns += ns;
    }
}

static gint by_rising_total_work(gconstpointer a, gconstpointer b, gpointer work)
{
    const CallPath *one = *(CallPath *const *)a, *other = *(CallPath *const *)b;
    uint64_t first = work_of_path(work, one).total_ns, second = work_of_path(work, other).total_ns;
    return first != second ? (first > second) - (first < second) : (int)(other->index - one->index);
}

static void order_children(Work *work, CallPath *parent)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (CallPath *child = parent->first_child; child; child = child->next_sibling)
        g_ptr_array_add(children, child);
    g_ptr_array_sort_with_data(children, by_rising_total_work, work);
    parent->first_child = NULL;
    for (unsigned i = 0; i < children->len; i++) {
        CallPath *child = children->pdata[i];
        child->next_sibling = parent->first_child;
        parent->first_child = child;
    }
}

Work *work_new(Profile *profile, const WorkSurvey *survey, bool keep_all)
{
    Work *work = g_new0(Work, 1);
    work->profile = profile;
    work->apart_by_path = g_new0(TimeApart, profile->paths->len);
    work->apart_by_function = g_new0(TimeApart, profile->functions->len);
    work->by_thread = g_new0(ThreadWork, profile->threads->len);
    for (unsigned i = 0; i < profile->threads->len; i++)
        work->by_thread[i].hottest = survey->hottest->pdata[i];
    for (unsigned i = 0; i < survey->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(survey->candidates, Candidate, i);
        if (candidate->cause == WAIT_CONTENTION)
            work->by_thread[candidate->thread].mpi_setup_ns += candidate->ns;
    }
    if (!keep_all)
        set_apart(work, survey);
    sum_up(work);
    for (unsigned i = 0; i < profile->paths->len; i++)
        if (work->apart_by_path[i].total_ns)
            order_children(work, profile->paths->pdata[i]);
    return work;
}

void work_free(Work *work)
{
    g_free(work->apart_by_path);
    g_free(work->apart_by_function);
    g_free(work->by_thread);
    g_free(work);
}

static Cost without(Cost cost, TimeApart apart, const Function *function)
{
    cost.self_ns -= apart.self_ns;
    cost.total_ns = function->kind == KIND_ROOT ? cost.self_ns : cost.total_ns - apart.total_ns;
    return cost;
}

Cost work_of_path(const Work *work, const CallPath *path)
{
    return without(path->cost, work->apart_by_path[path->index], path->function);
}

Cost work_of_function(const Work *work, const Function *function)
{
    return without(function->cost, work->apart_by_function[function->index], function);
}

static gint by_falling_work(gconstpointer a, gconstpointer b, gpointer work)
{
    uint64_t one = work_of_function(work, *(Function *const *)a).self_ns;
    uint64_t other = work_of_function(work, *(Function *const *)b).self_ns;
    return (one < other) - (one > other);
}

GPtrArray *work_ranking(const Work *work)
{
    GPtrArray *ranking = g_ptr_array_new();
    for (unsigned i = 0; i < work->profile->functions->len; i++)
        if (work_of_function(work, work->profile->functions->pdata[i]).self_ns)
            g_ptr_array_add(ranking, work->profile->functions->pdata[i]);
    g_ptr_array_sort_with_data(ranking, by_falling_work, (void *)work);
    return ranking;
}

const CallPath *work_hot_path(const Work *work)
{
    const CallPath *hottest = work->profile->root;
    uint64_t most_ns = 0;
    for (unsigned i = 1; i < work->profile->paths->len; i++) {
        const CallPath *path = work->profile->paths->pdata[i];
        uint64_t ns = work_of_path(work, path).self_ns;
        if (ns > most_ns && function_is_busy(path->function)) {
            hottest = path;
            most_ns = ns;
        }
    }
    return hottest;
}

Concentration work_concentration(const Work *work, const GPtrArray *ranking)
{
    enum { MOST_PERCENT = 80 };
    Concentration top = {0};
    while (top.functions < ranking->len && top.ns < work->ns / 100 * MOST_PERCENT)
        top.ns += work_of_function(work, ranking->pdata[top.functions++]).self_ns;
    return top;
}

double work_overhead_percent(const Work *work)
{
    uint64_t overhead_ns = work->profile->time.overhead_ns;
    return overhead_ns ? 100 * (double)overhead_ns / (double)(work->ns + overhead_ns) : 0;
}
