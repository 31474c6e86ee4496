#include "analysis/mpi/causes.h"

#include "analysis/mpi/ranks.h"
#include "analysis/places.h"
#include "analysis/sampling.h"

#include <math.h>

// A difference counts if it is this many standard errors.
static const double STANDARD_ERRORS = 2;

// A path's time in the lead-ups of the late, and in those of the waiting.
typedef struct {
    double late_ns, waiting_ns;
    double variance; // of their difference
} Difference;

// Tables from a CallPath * to its Difference.
typedef struct {
    GHashTable *own;
    GHashTable *total; // with the paths beneath it
} Contrast;

typedef struct {
    const CallPath *path; // with the greatest excess, if that is more than noise
    double explained;     // the share of the waiting that the excess of all paths makes up
    double cause_ratio;   // see MpiWait
} Verdict;

// Time in a library, the kernel or a sleep is that of the function that asked for it.
static const CallPath *owner_of(const CallPath *path)
{
    return path_of_user(path) ?: path;
}

static Contrast contrast_new(void)
{
    return (Contrast){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                      g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

static void add_difference(GHashTable *table, const CallPath *path, Difference more)
{
    Difference *sum = g_hash_table_lookup(table, path);
    if (!sum)
        g_hash_table_insert(table, (void *)path, sum = g_new0(Difference, 1));
    *sum = (Difference){sum->late_ns + more.late_ns, sum->waiting_ns + more.waiting_ns,
                        sum->variance + more.variance};
}

// Samples become rarer in a long run.
static double ns_per_sample(const CallPath *path)
{
    return MAX(path->cost.self_variance / (double)MAX(path->cost.self_ns, 1), SAMPLING_PERIOD_NS);
}

// The weight is negative for those who wait.
static void contrast_add(Contrast *contrast, const LengthTimes *times, double weight)
{
    if (!times->lead_ups)
        return;
    GHashTableIter iterator;
    void *path, *value;
    g_hash_table_iter_init(&iterator, times->lead_ups);
    while (g_hash_table_iter_next(&iterator, &path, &value)) {
        double ns = weight * *(double *)value;
        Difference more = {MAX(ns, 0), MAX(-ns, 0), weight * ns * ns_per_sample(path)};
        add_difference(contrast->own, owner_of(path), more);
        for (const CallPath *each = owner_of(path); each; each = path_of_user(each->parent))
            add_difference(contrast->total, each, more);
    }
}

static void contrast_add_site(Contrast *contrast, const Site *site, double weight)
{
    for (unsigned i = 0; site && i < LENGTH_CLASSES; i++)
        contrast_add(contrast, &site->lengths[i], weight);
}

// Of equal paths the deeper one wins. Those that lead to `excluded` are no candidates.
static Verdict greatest_excess(GHashTable *differences, const CallPath *excluded)
{
    Verdict verdict = {0};
    double most_ns = 0;
    GHashTableIter iterator;
    void *key, *value;
    g_hash_table_iter_init(&iterator, differences);
    while (g_hash_table_iter_next(&iterator, &key, &value)) {
        const CallPath *path = key;
        const Difference *difference = value;
        double ns = difference->late_ns - difference->waiting_ns;
        verdict.explained += ns;
        bool is_greater =
            ns > most_ns || (verdict.path && ns == most_ns && path->index > verdict.path->index);
        if (is_greater && ns > STANDARD_ERRORS * sqrt(difference->variance) &&
            !path_leads_to(path, excluded)) {
            most_ns = ns;
            verdict.path = path;
            verdict.cause_ratio = difference->late_ns / MAX(difference->waiting_ns, 1);
        }
    }
    return verdict;
}

// An excess that is spread thinly over many functions shows only in their caller.
static Verdict contrast_end(Contrast *contrast, const Site *site, double waiting_ns)
{
    Verdict verdict = greatest_excess(contrast->own, NULL);
    double excess_ns = verdict.explained;
    if (!verdict.path)
        verdict = greatest_excess(contrast->total, site->path);
    verdict.explained = excess_ns / waiting_ns;
    g_hash_table_unref(contrast->own);
    g_hash_table_unref(contrast->total);
    return verdict;
}

// Sets `excess_ns` to what the long calls took beyond the short ones.
static Verdict compare_calls(const Site *site, double *excess_ns)
{
    *excess_ns = 0;
    LengthTimes all = {0}, sides[2] = {0};
    for (unsigned i = 0; i < LENGTH_CLASSES; i++) {
        all.calls += site->lengths[i].calls;
        all.ns += site->lengths[i].ns;
    }
    bool is_long[LENGTH_CLASSES];
    for (unsigned i = 0; i < LENGTH_CLASSES; i++) {
        const LengthTimes *times = &site->lengths[i];
        is_long[i] = times->ns * all.calls > all.ns * times->calls;
        sides[is_long[i]].calls += times->calls;
        sides[is_long[i]].ns += times->ns;
    }
    if (sides[0].calls == 0 || sides[1].calls == 0)
        return (Verdict){0};
    Contrast contrast = contrast_new();
    for (unsigned i = 0; i < LENGTH_CLASSES; i++)
        contrast_add(&contrast, &site->lengths[i], (is_long[i] ? -1 : 1) / sides[is_long[i]].calls);
    double each_ns = sides[1].ns / sides[1].calls - sides[0].ns / sides[0].calls;
    *excess_ns = each_ns * sides[1].calls;
    return contrast_end(&contrast, site, each_ns);
}

double causes_uneven_ns(const Site *site)
{
    // Lead-ups that differ by far more than the calls are those of different phases.
    static const double MOST_EXPLAINED = 2;
    double excess_ns;
    Verdict verdict = compare_calls(site, &excess_ns);
    return verdict.path && verdict.explained < MOST_EXPLAINED
               ? excess_ns * CLAMP(verdict.explained, 0, 1)
               : 0;
}

// How well a site of the late rank fits as the other end of the one that waits; 0 if not at all.
static int fit_of(const Site *candidate, const Site *site)
{
    const SiteRank *late = &candidate->slowest, *waiting = &site->slowest;
    if (!late->process)
        return 0;
    int likeness =
        (candidate->path->function == site->path->function) + site_equal(candidate, site);
    if (site->role == ROLE_COLLECTIVE)
        return likeness;
    if (candidate->role == ROLE_COLLECTIVE)
        return 0;
    bool answers = late->peer == (uint32_t)waiting->process->header.rank;
    bool shares_caller = candidate->path->parent == site->path->parent;
    // A probe has no peer on record, and its other end may be any call that addresses its rank.
    if (waiting->peer == PROFILE_NONE)
        return 4 * likeness + (answers ? 1 + shares_caller : 0);
    // Nor has the completion of a small send. Beside the waiting call, it fits better than a
    // message elsewhere that has another tag.
    if (candidate->role == ROLE_COMPLETION && late->peer == PROFILE_NONE && shares_caller)
        return 10;
    return 1 + 8 * answers + 4 * (late->tag == waiting->tag) + 2 * shares_caller +
           site_equal(candidate, site);
}

// Of two that fit alike, the late call is the one that does not wait itself.
static const Site *other_end(const GPtrArray *candidates, const Site *site)
{
    const Site *best = NULL;
    for (unsigned i = 0; i < candidates->len; i++) {
        const Site *candidate = candidates->pdata[i];
        int lead = fit_of(candidate, site) - (best ? fit_of(best, site) : 0);
        if (lead > 0 || (best && lead == 0 &&
                         candidate->slowest.ns / candidate->slowest.calls <
                             best->slowest.ns / best->slowest.calls))
            best = candidate;
    }
    return best;
}

static const Site *same_site(const GPtrArray *sites, const Site *site)
{
    for (unsigned i = 0; i < sites->len; i++)
        if (site_equal(sites->pdata[i], site))
            return sites->pdata[i];
    return NULL;
}

typedef struct {
    Verdict excess;    // of the late rank's lead-ups over the waiting one's
    Verdict preceding; // the late rank's alone, if its own call hardly waits
} RankVerdicts;

static RankVerdicts compare_ranks(Profile *profile, const Site *site, const Process *late,
                                  double waiting_share)
{
    enum { TIMES_SHORTER = 4 };
    const Process *waiting = site->slowest.process;
    g_autoptr(GPtrArray) of_late = sites_read(profile, &late, 1);
    g_autoptr(GPtrArray) of_waiting = sites_read(profile, &waiting, 1);
    const Site *late_call = other_end(of_late, site);
    Contrast excess = contrast_new(), preceding = contrast_new();
    contrast_add_site(&excess, late_call, 1);
    contrast_add_site(&excess, same_site(of_waiting, site), -1);
    if (late_call && TIMES_SHORTER * late_call->slowest.ns < site->slowest.ns)
        contrast_add_site(&preceding, late_call, 1);
    double waiting_ns = site->slowest.ns * waiting_share;
    return (RankVerdicts){contrast_end(&excess, site, waiting_ns),
                          contrast_end(&preceding, site, waiting_ns)};
}

// The waiting rank's peer, or else the quickest here, or else the one with the least time in MPI.
static const Process *likely_late(const Profile *profile, const Site *site)
{
    const Process *waiting = site->slowest.process, *late = NULL;
    if (site->role != ROLE_COLLECTIVE && site->slowest.peer != PROFILE_NONE)
        return ranks_find(profile, waiting, site->slowest.peer);
    if (site->quickest.ns / site->quickest.calls < site->slowest.ns / site->slowest.calls / 2)
        return site->quickest.process;
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *other = profile->processes->pdata[i];
        if (process_is_rank(other) && other != waiting && other->part == waiting->part &&
            (!late || other->time.mpi_ns < late->time.mpi_ns))
            late = other;
    }
    return late;
}

void causes_find(Profile *profile, const Site *site, double waiting_share, MpiWait *wait)
{
    static const double MOST = 0.5, SOME = 0.2;
    const Process *late = likely_late(profile, site);
    RankVerdicts ranks = {0};
    if (late && late != site->slowest.process)
        ranks = compare_ranks(profile, site, late, waiting_share);
    // The first that explains enough of the waiting counts.
    const struct {
        Verdict verdict;
        double least;
        const Process *late;
    } choices[] = {
        {ranks.excess, MOST, late},
        {compare_calls(site, &(double){0}), SOME, NULL},
        {ranks.excess, SOME, late},
        {ranks.preceding, MOST, late},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(choices) && !wait->cause; i++) {
        if (choices[i].verdict.path && choices[i].verdict.explained >= choices[i].least) {
            wait->cause = path_beyond_helpers(choices[i].verdict.path, site->path);
            wait->cause_ratio = choices[i].verdict.cause_ratio;
            wait->late_rank = choices[i].late ? choices[i].late->header.rank : -1;
        }
    }
}
