#include "analysis/openmp.h"

#include "common/error.h"
#include "format/threads_format.h"
#include "profile/split.h"

#include <math.h>

// What a process's threads did in a region as one of them opened it through one stack.
typedef struct {
    uint64_t key;        // the opener and the region's number
    ProfileParallel sum; // the opener's record, with the work of all
    const Module *module;
    const Thread *opener; // NULL if its record was not read
    const CallPath *path;
} Opening;

typedef struct {
    ParallelRegion region; // first, since the table's key is its body
    uint64_t path_ns;
} RegionSum;

typedef struct {
    unsigned threads;     // in the largest team
    const Thread *opener; // the first that opened one
    uint64_t wall_ns, team_ns, serial_ns;
} ProcessTeams;

typedef struct {
    Openmp *openmp;
    const Function *within;
    PlaceFinder *finder;
    GHashTable *openings; // a set of Opening, of the process that is being read
    GHashTable *regions;  // a set of RegionSum
    ProcessTeams *by_process;
    bool *is_body;      // by function
    bool *runs_in_team; // by function: a body calls it
    SerialCode *serial; // by function
    LatenessSurvey *lateness;
} Collection;

static void team_time_add(TeamTime *sum, const TeamTime *part)
{
    sum->entries += part->entries;
    sum->tasks += part->tasks;
    sum->threads = MAX(sum->threads, part->threads);
    sum->wall_ns += part->wall_ns;
    sum->team_ns += part->team_ns;
    sum->work_ns += part->work_ns;
    sum->imbalance_ns += part->imbalance_ns;
    sum->scheduling_ns += part->scheduling_ns;
    sum->lock_ns += part->lock_ns;
}

// In a snapshot the members may have work from a run that the opener has not yet joined.
static TeamTime team_time_of(const ProfileParallel *sum)
{
    uint64_t work_ns = MIN(sum->work_ns, sum->team_ns);
    uint64_t critical_ns = CLAMP(sum->critical_ns, work_ns, sum->team_ns);
    return (TeamTime){.entries = sum->entries,
                      .tasks = sum->tasks,
                      .threads = sum->threads,
                      .wall_ns = sum->wall_ns,
                      .team_ns = sum->team_ns,
                      .work_ns = work_ns,
                      .imbalance_ns = critical_ns - work_ns,
                      .scheduling_ns = sum->team_ns - critical_ns,
                      .lock_ns = MIN(sum->lock_ns, sum->team_ns - work_ns)};
}

TeamWaits team_waits(const TeamTime *time)
{
    uint64_t all_ns = less(time->imbalance_ns + time->scheduling_ns, time->lock_ns);
    uint64_t barrier_ns = MIN(time->imbalance_ns, all_ns);
    return (TeamWaits){barrier_ns, all_ns - barrier_ns};
}

static UserPlace place_of_body(Collection *collection, const Opening *opening)
{
    UserPlace place =
        place_of_function_at(collection->finder, opening->module, opening->sum.address);
    if (place.function)
        collection->is_body[place.function->index] = true;
    // A library's region has the name of the call that led to it.
    if (!place.name && opening->path && opening->path->parent)
        place = (UserPlace){opening->path->function->name, opening->path->function, NULL, 0};
    return place;
}

// A function that ends with a region jumps to the library, and so is not on the stack. But the body
// is named after it.
static UserPlace place_of_opener(Collection *collection, const Opening *opening, UserPlace body)
{
    const char *suffix = body.name ? strstr(body.name, " [OpenMP ") : NULL;
    if (!suffix)
        return place_of_path(opening->path);
    g_autofree char *name = g_strndup(body.name, suffix - body.name);
    body.name = g_intern_string(name);
    body.function = place_finder_function(collection->finder, opening->module, name, body.file);
    return body;
}

static void add_opening(Collection *collection, const Opening *opening)
{
    RegionSum fresh = {.region.body = place_of_body(collection, opening)};
    fresh.region.opener = place_of_opener(collection, opening, fresh.region.body);
    ProcessTeams *teams = &collection->by_process[opening->opener->process->index];
    TeamTime time = team_time_of(&opening->sum);
    bool is_nested = opening->sum.flags & PARALLEL_NESTED;
    if (!is_nested) {
        teams->threads = MAX(teams->threads, time.threads);
        if (!teams->opener || opening->opener->index < teams->opener->index)
            teams->opener = opening->opener;
    }
    const Function *within = collection->within;
    if (!path_is_within(opening->path, within) && fresh.region.body.function != within &&
        fresh.region.opener.function != within)
        return;
    RegionSum *sum = g_hash_table_lookup(collection->regions, &fresh);
    if (!sum) {
        fresh.region.is_nested = true;
        g_hash_table_add(collection->regions, sum = g_memdup2(&fresh, sizeof fresh));
    }
    team_time_add(&sum->region.time, &time);
    sum->region.is_nested &= is_nested;
    if (time.wall_ns >= sum->path_ns) {
        sum->path_ns = time.wall_ns;
        sum->region.path = opening->path;
    }
    if (!is_nested) {
        team_time_add(&collection->openmp->total, &time);
        teams->wall_ns += time.wall_ns;
        teams->team_ns += time.team_ns;
    }
}

static void finish_process(Collection *collection)
{
    GHashTableIter each;
    const Opening *opening;
    for (g_hash_table_iter_init(&each, collection->openings);
         g_hash_table_iter_next(&each, (void **)&opening, NULL); g_hash_table_iter_remove(&each))
        if (opening->opener && opening->sum.entries)
            add_opening(collection, opening);
}

static void add_record(Collection *collection, const Chunk *chunk, const ProfileParallel *record)
{
    Opening fresh = {.key = (uint64_t)record->opener << 32 | record->number};
    Opening *opening = g_hash_table_lookup(collection->openings, &fresh);
    if (!opening)
        g_hash_table_add(collection->openings, opening = g_memdup2(&fresh, sizeof fresh));
    ProfileParallel others = opening->sum;
    if (record->entries) {
        opening->sum = *record;
        opening->module = chunk_module(chunk, record->module);
        opening->opener = chunk->thread;
        opening->path = place_path(chunk, record->stack);
    }
    opening->sum.work_ns = others.work_ns + record->work_ns;
    opening->sum.lock_ns = others.lock_ns + record->lock_ns;
    opening->sum.tasks = others.tasks + record->tasks;
}

static bool collect(const Chunk *chunk, void *data, GError **error)
{
    Collection *collection = data;
    size_t count;
    const ProfileParallel *records = chunk_records(chunk, sizeof *records, &count);
    if (!records)
        return error_set(error, "its list of parallel regions is cut short");
    for (size_t i = 0; i < count; i++)
        add_record(collection, chunk, &records[i]);
    return true;
}

static bool is_serial(const Collection *collection, const CallPath *path)
{
    // Sleep outside wrapped calls is nearly all at joins, and no stack shows that.
    if (path->function->kind == KIND_WAIT && g_str_equal(path->function->name, "(blocked)"))
        return false;
    for (; path; path = path->parent)
        if (function_communicates(path->function) || collection->is_body[path->function->index] ||
            function_is_openmps(path->function))
            return false;
    return true;
}

static void find_functions_of_teams(Collection *collection, const Profile *profile)
{
    g_autofree bool *in_team = g_new0(bool, profile->paths->len);
    for (unsigned i = 1; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        in_team[i] = in_team[path->parent->index] || collection->is_body[path->function->index];
        collection->runs_in_team[path->function->index] |= in_team[i];
    }
}

// A function that is called is a place to divide the work in. A helper is none if it is inlined,
// or if teams call it too.
static const CallPath *serial_owner(const Collection *collection, const CallPath *path)
{
    const Openmp *openmp = collection->openmp;
    const CallPath *owner = path_of_user(path) ?: path;
    bool may_be_helper =
        owner->function->kind == KIND_INLINED || collection->runs_in_team[owner->function->index];
    return may_be_helper && openmp->regions->len
               ? path_beyond_helpers(owner, g_array_index(openmp->regions, ParallelRegion, 0).path)
               : owner;
}

static void add_serial_code(Collection *collection, const ThreadCosts *costs)
{
    ProcessTeams *teams = &collection->by_process[costs->thread->process->index];
    if (costs->thread != teams->opener)
        return;
    for (const PathCost *each = costs->paths; each < costs->paths + costs->path_count; each++) {
        uint64_t ns = each->cost.self_ns;
        if (!ns || !is_serial(collection, each->path) ||
            !path_is_within(each->path, collection->within))
            continue;
        const Function *function = serial_owner(collection, each->path)->function;
        SerialCode *code = &collection->serial[function->index];
        *code = (SerialCode){function, code->ns + ns, code->idle_ns + ns * (teams->threads - 1)};
        teams->serial_ns += ns;
    }
}

static void visit_thread(const ThreadCosts *costs, void *data)
{
    Collection *collection = data;
    add_serial_code(collection, costs);
    lateness_add_thread(collection->lateness, costs);
}

// The clock gives the whole run's serial time; that of a phase comes from the call paths.
static void add_capacity(Openmp *openmp, const ProcessTeams *teams, bool is_phase)
{
    if (teams->threads < 2)
        return;
    uint64_t outside_mpi_ns =
        less(teams->opener->process->header.wall_ns, teams->opener->time.mpi_ns);
    uint64_t serial_ns = is_phase ? teams->serial_ns : less(outside_mpi_ns, teams->wall_ns);
    uint64_t capacity_ns = (serial_ns + teams->wall_ns) * teams->threads;
    openmp->capacity_ns += capacity_ns;
    openmp->serial_idle_ns += less(capacity_ns, serial_ns + teams->team_ns);
}

static gint longest_region_first(gconstpointer a, gconstpointer b)
{
    uint64_t one = ((const ParallelRegion *)a)->time.wall_ns;
    uint64_t other = ((const ParallelRegion *)b)->time.wall_ns;
    return (one < other) - (one > other);
}

static gint longest_serial_first(gconstpointer a, gconstpointer b)
{
    const SerialCode *one = a, *other = b;
    return (one->ns < other->ns) - (one->ns > other->ns);
}

static void sum_up(Collection *collection, Profile *profile)
{
    Openmp *openmp = collection->openmp;
    GHashTableIter each;
    void *region;
    for (g_hash_table_iter_init(&each, collection->regions);
         g_hash_table_iter_next(&each, &region, NULL);)
        g_array_append_vals(openmp->regions, region, 1);
    g_array_sort(openmp->regions, longest_region_first);
    g_autoptr(LatenessSurvey) lateness = lateness_survey_new(profile);
    ParallelRegion *regions = (ParallelRegion *)openmp->regions->data;
    for (unsigned i = 0; i < openmp->regions->len; i++)
        lateness_add_region(lateness, regions[i].body.function, regions[i].path,
                            regions[i].time.threads);
    collection->lateness = lateness;
    find_functions_of_teams(collection, profile);
    profile_visit_threads(profile, visit_thread, collection);
    for (unsigned i = 0; i < openmp->regions->len; i++)
        regions[i].lateness = lateness_of(lateness, regions[i].body.function, regions[i].path,
                                          regions[i].time.imbalance_ns);
    for (unsigned i = 0; i < profile->functions->len; i++)
        if (collection->serial[i].idle_ns)
            g_array_append_val(openmp->serial, collection->serial[i]);
    g_array_sort(openmp->serial, longest_serial_first);
    for (unsigned i = 0; i < profile->processes->len; i++)
        add_capacity(openmp, &collection->by_process[i], collection->within);
}

Openmp *openmp_of(Profile *profile, const Function *within)
{
    Openmp *openmp = g_new0(Openmp, 1);
    openmp->regions = g_array_new(FALSE, FALSE, sizeof(ParallelRegion));
    openmp->serial = g_array_new(FALSE, FALSE, sizeof(SerialCode));
    // One thread's records say nothing of its team.
    if (!(profile->chunk_kinds & CHUNK_BIT(CHUNK_OPENMP)) || profile->one_thread)
        return openmp;
    g_autoptr(PlaceFinder) finder = place_finder_new(profile);
    g_autoptr(GHashTable) openings =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) regions =
        g_hash_table_new_full(place_hash, place_same_line, g_free, NULL);
    g_autofree ProcessTeams *by_process = g_new0(ProcessTeams, profile->processes->len);
    g_autofree bool *is_body = g_new0(bool, profile->functions->len);
    g_autofree bool *runs_in_team = g_new0(bool, profile->functions->len);
    g_autofree SerialCode *serial = g_new0(SerialCode, profile->functions->len);
    Collection collection = {openmp,     within,  finder,       openings, regions,
                             by_process, is_body, runs_in_team, serial,   NULL};
    for (unsigned i = 0; i < profile->processes->len; i++) {
        process_visit_chunks(profile, profile->processes->pdata[i], CHUNK_BIT(CHUNK_OPENMP),
                             collect, &collection);
        finish_process(&collection);
    }
    sum_up(&collection, profile);
    return openmp;
}

void openmp_free(Openmp *openmp)
{
    g_array_unref(openmp->regions);
    g_array_unref(openmp->serial);
    g_free(openmp);
}

// Takes a loss off what is left, and returns the share that remains.
static double factor(uint64_t *left_ns, uint64_t lost_ns)
{
    uint64_t before_ns = *left_ns;
    *left_ns = less(before_ns, lost_ns);
    return before_ns ? (double)*left_ns / (double)before_ns : 1;
}

OpenmpEfficiency openmp_efficiency(const Openmp *openmp)
{
    uint64_t left_ns = openmp->capacity_ns;
    OpenmpEfficiency efficiency = {.serial = factor(&left_ns, openmp->serial_idle_ns)};
    efficiency.scheduling = factor(&left_ns, openmp->total.scheduling_ns);
    efficiency.load_balance = factor(&left_ns, openmp->total.imbalance_ns);
    efficiency.parallel = efficiency.serial * efficiency.scheduling * efficiency.load_balance;
    return efficiency;
}

// Time without a processor held up its work and its waits alike.
static double useful_ns(const TimeSplit *time)
{
    uint64_t all_ns = time_split_sum(time);
    return (double)(time->program_ns + time->kernel_ns + time->io_ns) * (double)all_ns /
           (double)MAX(all_ns - time->preempted_ns - time->overhead_ns, 1);
}

bool openmp_efficiency_of_period(const Profile *profile, OpenmpEfficiency *efficiency)
{
    double all_useful_ns = 0, capacity_ns = 0;
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        unsigned members = 0;
        uint64_t mpi_ns = 0;
        double team_useful_ns = 0;
        for (unsigned j = 0; j < process->thread_count; j++) {
            const Thread *thread = profile->threads->pdata[process->first_thread + j];
            members += thread->is_in_team;
            team_useful_ns += thread->is_in_team ? useful_ns(&thread->time) : 0;
            mpi_ns = MAX(mpi_ns, thread->time.mpi_ns);
        }
        if (members > 1) {
            all_useful_ns += team_useful_ns;
            capacity_ns += (double)less(process->header.wall_ns, mpi_ns) * members;
        }
    }
    if (capacity_ns > 0)
        *efficiency = (OpenmpEfficiency){MIN(all_useful_ns / capacity_ns, 1), NAN, NAN, NAN};
    return capacity_ns > 0;
}
