#include "analysis/comparison.h"

#include "analysis/sampling.h"

// Even with exact clocks, caches, clock rates and other programs make two runs differ: by about
// this share of a time, and a short time by this much. Repeats measure the quick part of that.
enum { DRIFT_PERCENT = 20, REPEATED_DRIFT_PERCENT = 5, DRIFT_NS = 2 * 1000 * 1000 };

// How much more processor time a program needs that is nearly always pre-empted, and by how much
// the pre-empted share differs between runs on an equally busy machine.
enum { CONTENTION_PERCENT = 35, EQUALLY_BUSY_PERCENT = 15 };

static const Profile *profile_of(const Comparison *comparison, Side side)
{
    return comparison->sides[side]->analysis->profile;
}

char *comparison_mismatch(const Comparison *comparison)
{
    const Profile *old = profile_of(comparison, OLD), *new = profile_of(comparison, NEW);
    g_autofree char *old_program = g_path_get_basename(old->program);
    g_autofree char *new_program = g_path_get_basename(new->program);
    if (strcmp(old_program, new_program) != 0)
        return g_strdup_printf("the old run is of another program, %s", old_program);
    if (MAX(old->job_ranks, 1) != MAX(new->job_ranks, 1))
        return g_strdup_printf("the number of ranks went from %u to %u", MAX(old->job_ranks, 1),
                               MAX(new->job_ranks, 1));
    return NULL;
}

static void note_differences(const Comparison *comparison)
{
    const Profile *old = profile_of(comparison, OLD);
    Profile *new = comparison->sides[NEW]->analysis->profile;
    for (unsigned i = 0; i < old->notices->len; i++) {
        const Notice *notice = old->notices->pdata[i];
        if (notice->kind != NOTICE_ADVICE && !profile_has_notice(new, notice->text))
            profile_add_notice(new, notice->kind, "In the old run: %s", notice->text);
    }
    g_autofree char *mismatch = comparison_mismatch(comparison);
    if (mismatch)
        profile_notice(new, "%c%s.", g_ascii_toupper(*mismatch), mismatch + 1);
    double slowing = comparison_slowing(comparison);
    if (fabs(slowing) >= REPEATED_DRIFT_PERCENT / 100.0)
        profile_notice(
            new, "The processor ran %.0f%% %s than in the old run, which --fail-above allows for.",
            100 * fabs(slowing), slowing > 0 ? "slower" : "faster");
}

Comparison *comparison_new(Analysis *old, Analysis *new)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){{repeats_new(old), repeats_new(new)},
                               g_array_new(FALSE, FALSE, sizeof(FunctionPair))};
    for (Side side = OLD; side < SIDES; side++) {
        const GPtrArray *all = comparison->sides[side]->all;
        for (unsigned i = 0; i < all->len; i++) {
            const char *name = ((const Namesakes *)all->pdata[i])->function->name;
            FunctionPair pair = {name,
                                 {repeats_find(comparison->sides[OLD], name),
                                  repeats_find(comparison->sides[NEW], name)}};
            if (side == OLD || !pair.sides[OLD])
                g_array_append_val(comparison->pairs, pair);
        }
    }
    note_differences(comparison);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    repeats_free(comparison->sides[OLD]);
    repeats_free(comparison->sides[NEW]);
    g_array_unref(comparison->pairs);
    g_free(comparison);
}

static double preempted_share(const Repeats *repeats)
{
    double preempted = repeats_run_estimate(repeats, RUN_PREEMPTED).value;
    return preempted > 0 ? preempted / (preempted + repeats_run_estimate(repeats, RUN_CPU).value)
                         : 0;
}

double comparison_contention(const Comparison *comparison, Side side)
{
    double busier = preempted_share(comparison->sides[side]) -
                    preempted_share(comparison->sides[side == OLD ? NEW : OLD]);
    return fmax(0, busier - EQUALLY_BUSY_PERCENT / 100.0) * CONTENTION_PERCENT / 100;
}

double comparison_slowing(const Comparison *comparison)
{
    // More is likelier a processor that had gone idle than the pace at which the program ran.
    static const double MOST = 0.25;
    double old_ns = profile_of(comparison, OLD)->pace_ns,
           new_ns = profile_of(comparison, NEW)->pace_ns;
    return old_ns > 0 && new_ns > 0 ? CLAMP(new_ns / old_ns - 1, -MOST, MOST) : 0;
}

Difference difference_of(Estimate old, Estimate new)
{
    return (Difference){{old, new}, new.value - old.value, estimate_margin(&old, &new)};
}

Difference pair_difference(const Comparison *comparison, const FunctionPair *pair, Figure figure)
{
    Estimate sides[SIDES];
    double variance = 0;
    for (Side side = OLD; side < SIDES; side++) {
        const Repeats *repeats = comparison->sides[side];
        sides[side] = namesakes_estimate(repeats, pair->sides[side], figure);
        const Cost *work = pair->sides[side] ? &pair->sides[side]->work : &(Cost){0};
        variance += (figure == FIGURE_SELF ? work->self_variance : work->total_variance) /
                    repeats->count / repeats->count;
    }
    Difference difference = difference_of(sides[OLD], sides[NEW]);
    // A few repeats can agree by luck.
    if (figure < FIGURE_CALLS)
        difference.margin = fmax(difference.margin, sampling_scatter_ns(variance));
    return difference;
}

static uint32_t flags_of(const FunctionPair *pair)
{
    return (pair->sides[OLD] ? pair->sides[OLD]->work.flags : 0) |
           (pair->sides[NEW] ? pair->sides[NEW]->work.flags : 0);
}

Change pair_change(const Comparison *comparison, const FunctionPair *pair)
{
    Difference self = pair_difference(comparison, pair, FIGURE_SELF);
    Side longer = self.growth > 0 ? NEW : OLD;
    bool repeated = self.sides[OLD].count > 1 && self.sides[NEW].count > 1;
    double drift = (repeated ? REPEATED_DRIFT_PERCENT : DRIFT_PERCENT) / 100.0 +
                   comparison_contention(comparison, longer) + fabs(comparison_slowing(comparison));
    double noise_ns = self.margin + self.sides[longer].value * drift + DRIFT_NS;
    // A thread that is pre-empted makes others wait, and wakes late itself.
    FunctionKind kind = pair->sides[longer] ? pair->sides[longer]->function->kind : KIND_FUNCTION;
    if (kind == KIND_IO || kind == KIND_MPI || kind == KIND_WAIT)
        noise_ns += repeats_run_estimate(comparison->sides[longer], RUN_PREEMPTED).value;
    bool clear = fabs(self.growth) > noise_ns;
    // A function without a count has a row only if a sample happened to fall on it.
    if ((clear || flags_of(pair) & COST_COUNTED) && !(pair->sides[OLD] && pair->sides[NEW]))
        return pair->sides[NEW] ? CHANGE_NEW : CHANGE_GONE;
    if (self.growth == 0)
        return CHANGE_SAME;
    return !clear ? CHANGE_UNCLEAR : longer == NEW ? CHANGE_SLOWER : CHANGE_FASTER;
}

bool pair_has_counts(const FunctionPair *pair)
{
    return (flags_of(pair) & (COST_COUNTED | COST_CALLS_AT_LEAST)) == COST_COUNTED;
}
