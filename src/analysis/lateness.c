#include "analysis/lateness.h"

#include "format/threads_format.h"
#include "profile/metrics.h"

// A function's own time in a region, with that of its library calls and helpers.
typedef struct {
    const Function *function;
    unsigned team;
    const Thread *thread; // the latest one, which has had `thread_ns`
    uint64_t thread_ns;
    uint64_t most_ns, sum_ns; // over the threads of the latest one's process
    uint64_t excess_ns;       // in earlier processes
    uint64_t greatest_ns;     // that any thread had,
    int greatest_thread;      // and its number
    double lateness_ns;       // in the last to reach each barrier, beyond that in the first
} Part;

typedef struct {
    unsigned threads;
    GHashTable *parts; // Function * -> Part
} Body;

struct LatenessSurvey {
    const Profile *profile;
    GHashTable *bodies; // the body's Function *, or the opening CallPath * -> Body
    bool has_arrivals;
};

bool function_is_openmps(const Function *function)
{
    const char *library = function->library ?: "";
    if (g_str_has_prefix(function->name, "omp_") && !strstr(function->name, "_lock"))
        return false;
    return g_str_has_prefix(library, "libgomp") || g_str_has_prefix(library, "libomp.") ||
           g_str_has_prefix(library, "libiomp");
}

static void body_free(void *body)
{
    g_hash_table_unref(((Body *)body)->parts);
    g_free(body);
}

LatenessSurvey *lateness_survey_new(const Profile *profile)
{
    LatenessSurvey survey = {profile, g_hash_table_new_full(NULL, NULL, NULL, body_free), false};
    return g_memdup2(&survey, sizeof survey);
}

void lateness_survey_free(LatenessSurvey *survey)
{
    g_hash_table_unref(survey->bodies);
    g_free(survey);
}

static void add_body(LatenessSurvey *survey, const void *key, unsigned threads)
{
    Body fresh = {threads, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_hash_table_insert(survey->bodies, (void *)key, g_memdup2(&fresh, sizeof fresh));
}

// A body that ends in a tail call is missing from the stack, which leaves its callee right beneath
// the opening.
void lateness_add_region(LatenessSurvey *survey, const Function *body, const CallPath *opening,
                         unsigned threads)
{
    if (body)
        add_body(survey, body, threads);
    if (opening && (!body || function_is_openmps(opening->function)))
        add_body(survey, opening, threads);
}

// NULL if the path is in no region, or is itself a wait for the team or for a lock.
static Part *find_part(LatenessSurvey *survey, const CallPath *path)
{
    // Sleep outside wrapped calls is nearly all at barriers, and no stack shows that.
    if (g_str_has_suffix(path->function->name, "(contended)") ||
        g_str_equal(path->function->name, "(blocked)"))
        return NULL;
    const CallPath *owner = NULL;
    for (; path; path = path->parent) {
        if (!owner && function_is_openmps(path->function))
            return NULL;
        const Body *body = g_hash_table_lookup(survey->bodies, path->function)
                               ?: g_hash_table_lookup(survey->bodies, path);
        if (!owner && (body || function_is_users(path->function)))
            owner = path;
        if (!body)
            continue;
        const Function *function = path_beyond_helpers(owner, path)->function;
        Part *part = g_hash_table_lookup(body->parts, function);
        if (!part) {
            part = g_memdup2(&(Part){.function = function}, sizeof *part);
            g_hash_table_insert(body->parts, (void *)function, part);
        }
        part->team = body->threads;
        return part;
    }
    return NULL;
}

// What the others would wait if the function alone set the pace.
static uint64_t excess_of(const Part *part)
{
    return part->excess_ns + MAX(part->most_ns * part->team, part->sum_ns) - part->sum_ns;
}

void lateness_add_thread(LatenessSurvey *survey, const ThreadCosts *costs)
{
    int number = (int)costs->thread->header.number;
    for (const PathCost *each = costs->paths; each < costs->paths + costs->path_count; each++) {
        Part *part = each->cost.self_ns ? find_part(survey, each->path) : NULL;
        if (!part)
            continue;
        if (part->thread && part->thread->process != costs->thread->process) {
            part->excess_ns = excess_of(part);
            part->most_ns = part->sum_ns = 0;
        }
        if (part->thread != costs->thread)
            part->thread_ns = 0;
        part->thread_ns += each->cost.self_ns;
        part->thread = costs->thread;
        part->sum_ns += each->cost.self_ns;
        part->most_ns = MAX(part->most_ns, part->thread_ns);
        if (part->thread_ns > part->greatest_ns) {
            part->greatest_ns = part->thread_ns;
            part->greatest_thread = number;
        }
    }
}

static void add_arrivals(LatenessSurvey *survey)
{
    const Metric *last = profile_metric(survey->profile, METRIC_ARRIVED_LAST);
    const Metric *first = profile_metric(survey->profile, METRIC_ARRIVED_FIRST);
    for (unsigned i = 0; last && i < survey->profile->paths->len; i++) {
        double ns = (double)metric_value(last, OF_PATH, i).value -
                    (double)metric_value(first, OF_PATH, i).value;
        Part *part = ns ? find_part(survey, survey->profile->paths->pdata[i]) : NULL;
        if (part)
            part->lateness_ns += ns;
    }
    survey->has_arrivals = true;
}

Lateness lateness_of(LatenessSurvey *survey, const Function *body, const CallPath *opening,
                     uint64_t imbalance_ns)
{
    const Body *found[] = {g_hash_table_lookup(survey->bodies, body),
                           g_hash_table_lookup(survey->bodies, opening)};
    if (!found[0] && !found[1])
        return (Lateness){NULL, -1};
    if (!survey->has_arrivals)
        add_arrivals(survey);
    const Part *uneven = &(Part){0}, *awaited = &(Part){.function = body}, *part;
    for (size_t i = 0; i < G_N_ELEMENTS(found); i++) {
        if (!found[i])
            continue;
        GHashTableIter each;
        for (g_hash_table_iter_init(&each, found[i]->parts);
             g_hash_table_iter_next(&each, NULL, (void **)&part);) {
            // A function's regions share their opening, so too great an excess is another's.
            if (i && body && excess_of(part) / 2 > imbalance_ns)
                continue;
            uneven = excess_of(part) > excess_of(uneven) ? part : uneven;
            awaited = part->lateness_ns > awaited->lateness_ns ? part : awaited;
        }
    }
    if (uneven->function && excess_of(uneven) >= imbalance_ns / 2)
        return (Lateness){uneven->function, uneven->greatest_thread};
    return (Lateness){awaited->function, -1};
}
