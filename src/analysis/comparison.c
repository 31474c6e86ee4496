#include "analysis/comparison.h"

#include "analysis/sampling.h"

#include <glib.h>

// Even with exact clocks, caches, clock rates and other programs make two runs differ: by about
// this share of a time, and a short time by this much.
enum { DRIFT_PERCENT = 10, DRIFT_NS = 1000 * 1000 };

// No growth below this time is a regression. A function's must also reach this share of the run,
// since among hundreds of small functions some always vary a lot.
enum { LEAST_REGRESSION_NS = 10 * 1000 * 1000, LEAST_PERCENT_OF_RUN = 5 };

static uint64_t *find_busy_ns(const Work *work)
{
    const Profile *profile = work->profile;
    uint64_t *by_function = g_new0(uint64_t, profile->functions->len);
    g_autofree uint64_t *by_path = g_new0(uint64_t, profile->paths->len);
    for (unsigned i = profile->paths->len; i-- > 0;) {
        const CallPath *path = profile->paths->pdata[i];
        if (function_is_busy(path->function))
            by_path[i] += work_of_path(work, path).self_ns;
        if (path->parent)
            by_path[path->parent->index] += by_path[i];
        by_function[path->function->index] += by_path[i];
    }
    return by_function;
}

static void add_side(Comparison *comparison, Side side, GHashTable *by_name)
{
    const Work *work = comparison->sides[side];
    g_autofree uint64_t *busy_ns = find_busy_ns(work);
    for (unsigned i = 1; i < work->profile->functions->len; i++) {
        const Function *function = work->profile->functions->pdata[i];
        FunctionPair *pair = g_hash_table_lookup(by_name, function->name);
        if (!pair) {
            pair = g_new0(FunctionPair, 1);
            pair->name = function->name;
            g_hash_table_insert(by_name, (char *)pair->name, pair);
            g_ptr_array_add(comparison->pairs, pair);
        }
        Namesakes *namesakes = &pair->sides[side];
        Cost own_work = work_of_function(work, function);
        namesakes->function = namesakes->function ?: function;
        cost_add(&namesakes->cost, &function->cost);
        cost_add(&namesakes->work, &own_work);
        namesakes->busy_ns += busy_ns[i];
    }
}

static bool has_notice(const Profile *profile, const Notice *notice)
{
    for (unsigned i = 0; i < profile->notices->len; i++)
        if (g_str_equal(((const Notice *)profile->notices->pdata[i])->text, notice->text))
            return true;
    return false;
}

static void note_differences(Profile *new, const Profile *old)
{
    for (unsigned i = 0; i < old->notices->len; i++) {
        const Notice *notice = old->notices->pdata[i];
        if (!has_notice(new, notice))
            profile_add_notice(new, notice->kind, "In the old run: %s", notice->text);
    }
    g_autofree char *old_program = g_path_get_basename(old->program);
    g_autofree char *new_program = g_path_get_basename(new->program);
    if (strcmp(old_program, new_program) != 0)
        profile_notice(new, "The old run is of another program, %s.", old_program);
    if (old->ranks != new->ranks)
        profile_notice(new, "The old run has %u ranks and the new one %u; times are their sums.",
                       old->ranks, new->ranks);
}

Comparison *comparison_new(const Work *old, const Work *new)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){{old, new}, g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (Side side = OLD; side < SIDES; side++)
        add_side(comparison, side, by_name);
    note_differences(new->profile, old->profile);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    g_ptr_array_unref(comparison->pairs);
    g_free(comparison);
}

static double self_growth_ns(const FunctionPair *pair)
{
    return (double)pair->sides[NEW].work.self_ns - (double)pair->sides[OLD].work.self_ns;
}

Change pair_change(const FunctionPair *pair)
{
    const Cost *old = &pair->sides[OLD].work, *new = &pair->sides[NEW].work;
    double growth_ns = self_growth_ns(pair);
    double noise_ns = sampling_scatter_ns(old->self_variance + new->self_variance) +
                      (double)MAX(old->self_ns, new->self_ns) * DRIFT_PERCENT / 100 + DRIFT_NS;
    bool clear = fabs(growth_ns) > noise_ns;
    // A function without a count has a row only if a sample happened to fall on it.
    bool comes_or_goes = clear || (old->flags | new->flags) & COST_COUNTED;
    if (comes_or_goes && !(pair->sides[OLD].function && pair->sides[NEW].function))
        return pair->sides[NEW].function ? CHANGE_NEW : CHANGE_GONE;
    if (growth_ns == 0)
        return CHANGE_SAME;
    return !clear ? CHANGE_UNCLEAR : growth_ns > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
}

bool pair_has_counts(const FunctionPair *pair)
{
    uint32_t flags = pair->sides[OLD].cost.flags | pair->sides[NEW].cost.flags;
    return flags & COST_COUNTED && !(flags & COST_CALLS_AT_LEAST);
}

static void judge(GArray *regressions, Regression suspect, double percent, double noise_ns)
{
    double growth_ns = (double)suspect.ns[NEW] - (double)suspect.ns[OLD];
    if (growth_ns >= fmax(noise_ns, LEAST_REGRESSION_NS) &&
        growth_ns > (double)suspect.ns[OLD] * percent / 100)
        g_array_append_val(regressions, suspect);
}

static gint by_falling_self_growth(gconstpointer a, gconstpointer b)
{
    double one = self_growth_ns(*(FunctionPair *const *)a);
    double other = self_growth_ns(*(FunctionPair *const *)b);
    return (one < other) - (one > other);
}

GArray *comparison_regressions(const Comparison *comparison, double percent)
{
    const Profile *old = comparison->sides[OLD]->profile, *new = comparison->sides[NEW]->profile;
    GArray *regressions = g_array_new(FALSE, FALSE, sizeof(Regression));
    // A run that was cut short is quick, and must not pass for that.
    if (new->incomplete)
        g_array_append_vals(regressions, &(Regression){.kind = REGRESSION_INCOMPLETE}, 1);
    judge(regressions, (Regression){REGRESSION_WALL, NULL, {old->wall_ns, new->wall_ns}}, percent,
          0);

    g_autofree uint64_t *old_busy_ns = find_busy_ns(comparison->sides[OLD]);
    double least_ns = (double)old_busy_ns[0] * MIN(percent, LEAST_PERCENT_OF_RUN) / 100;
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    g_ptr_array_extend(pairs, comparison->pairs, NULL, NULL);
    g_ptr_array_sort(pairs, by_falling_self_growth);
    // Total times, which stay put when a callee is inlined or renamed.
    for (unsigned i = 0; i < pairs->len; i++) {
        const FunctionPair *pair = pairs->pdata[i];
        const Namesakes *was = &pair->sides[OLD], *is = &pair->sides[NEW];
        double scatter_ns = sampling_scatter_ns(was->work.total_variance + is->work.total_variance);
        if (was->function && is->function)
            judge(regressions, (Regression){REGRESSION_FUNCTION, pair, {was->busy_ns, is->busy_ns}},
                  percent, fmax(least_ns, scatter_ns));
    }
    return regressions;
}
