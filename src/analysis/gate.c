#include "analysis/gate.h"

#include <math.h>

// No growth below this time is a regression. A function's must also reach this share of the run,
// since among hundreds of small functions some always vary a lot.
enum { LEAST_REGRESSION_NS = 10 * 1000 * 1000, LEAST_PERCENT_OF_RUN = 5 };

// A thread that wakes must wait for a processor too, which counts as sleep. That adds about this
// share to the known waits for one.
enum { WAKING_PERCENT = 5 };

// Whatever the machine did, the figure itself must have grown by this part of the limit.
enum { RAW_GROWTH_PART = 4 };

typedef struct {
    const FunctionPair *pair;
    Difference own;
} Suspect;

static gint by_falling_growth(gconstpointer a, gconstpointer b)
{
    double one = ((const Suspect *)a)->own.growth, other = ((const Suspect *)b)->own.growth;
    return (one < other) - (one > other);
}

static GArray *find_suspects(const Comparison *comparison)
{
    GArray *suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    for (unsigned i = 0; i < comparison->pairs->len; i++) {
        const FunctionPair *pair = &g_array_index(comparison->pairs, FunctionPair, i);
        g_array_append_vals(suspects,
                            &(Suspect){pair, pair_difference(comparison, pair, FIGURE_OWN)}, 1);
    }
    g_array_sort(suspects, by_falling_growth);
    return suspects;
}

// `excused` is growth that has another cause than the program. It is negative on a faster
// processor; but a program that waits for memory gains nothing there, so its time must have grown.
static void judge(GArray *regressions, Regression suspect, Difference difference, double percent,
                  double least, double excused)
{
    suspect.values[OLD] = difference.sides[OLD].value;
    suspect.values[NEW] = difference.sides[NEW].value;
    double growth = difference.growth - excused;
    if (difference.growth > suspect.values[OLD] * percent / 100 / RAW_GROWTH_PART &&
        growth >= fmax(least, difference.margin) && growth > suspect.values[OLD] * percent / 100)
        g_array_append_val(regressions, suspect);
}

// By what share the machine alone made the processor time grow.
static double machines_part(const Comparison *comparison)
{
    return comparison_contention(comparison, NEW) + comparison_slowing(comparison);
}

// This sees what no function's processor time shows: more sleep, more waiting, fewer threads at
// work. The new run gets the benefit of any doubt about what being pre-empted cost it.
static void judge_wall(GArray *regressions, const Comparison *comparison, const GArray *suspects,
                       double percent)
{
    const Repeats *old = comparison->sides[OLD], *new = comparison->sides[NEW];
    Difference wall = difference_of(repeats_run_estimate(old, RUN_UNHINDERED),
                                    repeats_run_estimate(new, RUN_UNHINDERED_AT_LEAST));
    double running_ns = fmin(repeats_run_estimate(old, RUN_CPU).value, wall.sides[OLD].value);
    double busier_ns = repeats_run_estimate(new, RUN_PREEMPTED).value -
                       repeats_run_estimate(old, RUN_PREEMPTED).value;
    double excused_ns =
        running_ns * machines_part(comparison) + fmax(0, busier_ns) * WAKING_PERCENT / 100;
    const Suspect *first = suspects->len ? &g_array_index(suspects, Suspect, 0) : NULL;
    bool is_clear = first && first->own.growth > first->own.margin;
    judge(regressions, (Regression){.kind = REGRESSION_WALL, .pair = is_clear ? first->pair : NULL},
          wall, percent, LEAST_REGRESSION_NS, excused_ns);
}

// Total times stay put when a callee is inlined or renamed. Waits are left out, since they grow
// when another thread or rank gets faster.
static void judge_functions(GArray *regressions, const Comparison *comparison,
                            const GArray *suspects, double percent)
{
    double run_ns = repeats_run_estimate(comparison->sides[OLD], RUN_CPU).value;
    double least_ns = fmax(run_ns * fmin(percent, LEAST_PERCENT_OF_RUN) / 100, LEAST_REGRESSION_NS);
    double machine = machines_part(comparison);
    for (unsigned i = 0; i < suspects->len; i++) {
        const FunctionPair *pair = g_array_index(suspects, Suspect, i).pair;
        Difference busy = pair_difference(comparison, pair, FIGURE_BUSY);
        // The kernel's time is in its callers' totals, and is too uneven to be judged alone.
        if (pair->sides[OLD] && pair->sides[NEW] && pair->sides[NEW]->function->kind != KIND_KERNEL)
            judge(regressions, (Regression){.kind = REGRESSION_BUSY, .pair = pair}, busy, percent,
                  least_ns, busy.sides[OLD].value * machine);
    }
}

static bool is_counted(const Namesakes *namesakes)
{
    return namesakes && namesakes->work.calls > 0;
}

static void judge_counts(GArray *regressions, const Comparison *comparison, const GArray *suspects,
                         double percent)
{
    bool repeated = comparison->sides[OLD]->count > 1 && comparison->sides[NEW]->count > 1;
    for (unsigned i = 0; i < suspects->len; i++) {
        const FunctionPair *pair = g_array_index(suspects, Suspect, i).pair;
        if (!pair->sides[OLD] || !pair->sides[NEW])
            continue;
        // Only repeats can tell a steady count of waits or polls from one that depends on timing.
        bool has_calls = pair_has_counts(pair) && is_counted(pair->sides[OLD]) &&
                         (repeated || function_is_busy(pair->sides[OLD]->function));
        for (Figure figure = has_calls ? FIGURE_CALLS : FIGURE_ALLOCATIONS; figure < FIGURES;
             figure++) {
            Difference count = pair_difference(comparison, pair, figure);
            RegressionKind kind =
                figure == FIGURE_CALLS ? REGRESSION_CALLS : REGRESSION_ALLOCATIONS;
            if (count.sides[OLD].is_constant && count.sides[NEW].is_constant)
                judge(regressions, (Regression){.kind = kind, .pair = pair}, count, percent, 1, 0);
        }
    }
}

GArray *gate_regressions(const Comparison *comparison, GateLimits limits)
{
    GArray *regressions = g_array_new(FALSE, FALSE, sizeof(Regression));
    g_autoptr(GArray) suspects = find_suspects(comparison);
    // A run that was cut short is quick, and must not pass for that.
    const Profile *new = comparison->sides[NEW]->analysis->profile;
    if (new->incomplete)
        g_array_append_vals(regressions, &(Regression){.kind = REGRESSION_INCOMPLETE}, 1);
    else if (new->status &&new->status != comparison->sides[OLD]->analysis->profile->status)
        g_array_append_vals(regressions, &(Regression){.kind = REGRESSION_FAILED}, 1);
    if (limits.time >= 0) {
        judge_wall(regressions, comparison, suspects, limits.time);
        judge_functions(regressions, comparison, suspects, limits.time);
    }
    if (limits.counts >= 0)
        judge_counts(regressions, comparison, suspects, limits.counts);
    return regressions;
}
