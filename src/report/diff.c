#include "report/diff.h"

#include "report/text.h"
#include "report/views.h"

#include <math.h>

// A change is taken for noise below this time: a few samples. A function's must also reach this
// share of the run, since among hundreds of small functions some always vary a lot.
enum { NOISE_NS = 10 * 1000 * 1000, NOISE_PERCENT_OF_RUN = 5 };
// A time that comes from samples must also change by this many standard deviations.
enum { NOISE_DEVIATIONS = 3 };

enum { REGRESSION_NAME_WIDTH = 60 };

enum { OLD, NEW };

// The functions of one name, in both runs.
typedef struct {
    const char *name;
    Cost cost[2];
    uint64_t working_ns[2]; // its total time, less MPI calls and waits
    bool present[2];
    double ns_per_sample[2]; // 0 for a time that does not rest on samples
} Pair;

static const Column time_columns[] = {
    {"function", "function", COLUMN_NAME},
    {"old_calls", NULL, COLUMN_CALLS},
    {"new_calls", NULL, COLUMN_CALLS},
    {"calls_change", NULL, COLUMN_COUNT_CHANGE},
    {"old_self_seconds", "old self", COLUMN_SECONDS},
    {"new_self_seconds", "new self", COLUMN_SECONDS},
    {"self_change_seconds", "change", COLUMN_SECONDS_CHANGE},
    {"self_change_percent", "by", COLUMN_PERCENT_CHANGE},
    {"old_total_seconds", NULL, COLUMN_SECONDS},
    {"new_total_seconds", NULL, COLUMN_SECONDS},
    {"total_change_seconds", NULL, COLUMN_SECONDS_CHANGE},
    {"total_change_percent", NULL, COLUMN_PERCENT_CHANGE},
    {"status", "status", COLUMN_TEXT},
};

static const Column call_columns[] = {
    {"function", "function", COLUMN_NAME},
    {"old_calls", "old calls", COLUMN_CALLS},
    {"new_calls", "new calls", COLUMN_CALLS},
    {"calls_change", "change", COLUMN_COUNT_CHANGE},
};

// By function. Waiting grows when another thread or rank gets faster, so it is no sign of a fault.
static uint64_t *find_working_ns(const Profile *profile)
{
    uint64_t *by_function = g_new0(uint64_t, profile->functions->len);
    g_autofree uint64_t *by_path = g_new0(uint64_t, profile->paths->len);
    for (unsigned i = profile->paths->len; --i > 0;) {
        const CallPath *path = profile->paths->pdata[i];
        if (path->function->kind != KIND_WAIT && path->function->kind != KIND_MPI)
            by_path[i] += path->cost.self_ns;
        by_path[path->parent->index] += by_path[i];
        by_function[path->function->index] += by_path[i];
    }
    return by_function;
}

static GPtrArray *pair_up(const Profile *old, const Profile *new)
{
    GPtrArray *pairs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (int side = OLD; side <= NEW; side++) {
        const Profile *profile = side == OLD ? old : new;
        const GPtrArray *functions = profile->functions;
        g_autofree uint64_t *working_ns = find_working_ns(profile);
        for (unsigned i = 1; i < functions->len; i++) {
            const Function *function = functions->pdata[i];
            Pair *pair = g_hash_table_lookup(by_name, function->name);
            if (!pair) {
                pair = g_new0(Pair, 1);
                pair->name = function->name;
                g_hash_table_insert(by_name, (char *)pair->name, pair);
                g_ptr_array_add(pairs, pair);
            }
            cost_add(&pair->cost[side], &function->cost);
            pair->working_ns[side] += working_ns[i];
            pair->present[side] = true;
            if (function->cost.flags & COST_SAMPLED && profile->samples)
                pair->ns_per_sample[side] =
                    (double)profile->time.program_ns / (double)profile->samples;
        }
    }
    return pairs;
}

static Cell change(uint64_t old, uint64_t new)
{
    return cell_real(new >= old ? (double)(new - old) : -(double)(old - new));
}

static Cell percent_change(uint64_t old, uint64_t new)
{
    return old ? cell_real(100 * change(old, new).real / (double)old) : cell_missing();
}

// Two lower bounds say nothing about a change.
static Cell calls_change(const Pair *pair)
{
    bool exact = !((pair->cost[OLD].flags | pair->cost[NEW].flags) & COST_CALLS_AT_LEAST);
    return exact ? change(pair->cost[OLD].calls, pair->cost[NEW].calls) : cell_missing();
}

// The change that sampling alone may cause: a count of samples varies by its square root.
static double scatter_of(const Pair *pair, uint64_t old_ns, uint64_t new_ns)
{
    return NOISE_DEVIATIONS * sqrt(pair->ns_per_sample[OLD] * (double)old_ns +
                                   pair->ns_per_sample[NEW] * (double)new_ns);
}

static const char *status_of(const Pair *pair)
{
    uint64_t old = pair->cost[OLD].self_ns, new = pair->cost[NEW].self_ns;
    if (!pair->present[OLD] || !pair->present[NEW])
        return pair->present[NEW] ? "new" : "gone";
    if (fabs(change(old, new).real) < scatter_of(pair, old, new))
        return "unclear";
    return old == new ? "same" : old < new ? "slower" : "faster";
}

static void add_pair(Table *times, Table *calls, const Pair *pair)
{
    const Cost *old = &pair->cost[OLD], *new = &pair->cost[NEW];
    Cell more_calls = calls_change(pair);
    TABLE_ADD_ROW(times, NULL, cell_text(pair->name), cell_calls_of(old), cell_calls_of(new),
                  more_calls, cell_self_of(old), cell_self_of(new),
                  change(old->self_ns, new->self_ns), percent_change(old->self_ns, new->self_ns),
                  cell_number(old->total_ns), cell_number(new->total_ns),
                  change(old->total_ns, new->total_ns),
                  percent_change(old->total_ns, new->total_ns), cell_text(status_of(pair)));
    if (more_calls.missing || more_calls.real != 0)
        TABLE_ADD_ROW(calls, NULL, cell_text(pair->name), cell_calls_of(old), cell_calls_of(new),
                      more_calls);
}

static char *describe_change(uint64_t old_ns, uint64_t new_ns)
{
    g_autofree char *old = text_duration((double)old_ns);
    g_autofree char *new = text_duration((double)new_ns);
    if (old_ns == 0)
        return g_strdup_printf("from %s to %s", old, new);
    return g_strdup_printf("from %s to %s (%+.1f%%)", old, new,
                           percent_change(old_ns, new_ns).real);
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
    for (unsigned i = 0; i < old->notices->len; i++)
        if (!has_notice(new, old->notices->pdata[i]))
            profile_notice(new, "In the old run: %s",
                           ((const Notice *)old->notices->pdata[i])->text);
    g_autofree char *old_program = g_path_get_basename(old->program);
    g_autofree char *new_program = g_path_get_basename(new->program);
    if (strcmp(old_program, new_program) != 0)
        profile_notice(new, "The old run is of another program, %s.", old_program);
    if (old->ranks != new->ranks)
        profile_notice(new, "The old run has %u ranks and the new one %u; times are their sums.",
                       old->ranks, new->ranks);
}

bool diff_build(Report *report, const Profile *old, GError **error)
{
    const char *wanted = report->options->function;
    const Function *picked = wanted ? pick_function(report->profile, wanted, NULL) : NULL;
    // It may be gone from the new run.
    if (wanted && !picked)
        picked = pick_function(old, wanted, NULL) ?: pick_function(report->profile, wanted, error);
    if (wanted && !picked)
        return false;
    report->view = "diff";
    g_autofree char *date = text_date(old->start_unix_ns);
    g_autofree char *wall = describe_change(old->wall_ns, report->profile->wall_ns);
    Table *times = report_add_table(report, "functions", time_columns, G_N_ELEMENTS(time_columns));
    times->title = table_keep(times, "Old run: %s; wall time %s", date, wall);
    times->sort = "self_change_seconds";
    Table *calls = report_add_table(report, "calls", call_columns, G_N_ELEMENTS(call_columns));
    calls->sort = "calls_change";
    calls->title = "Call counts that changed:";
    calls->empty = "None.";
    times->text_limit = calls->text_limit = VIEW_TEXT_ROWS;

    g_autoptr(GPtrArray) pairs = pair_up(old, report->profile);
    for (unsigned i = 0; i < pairs->len; i++) {
        const Pair *pair = pairs->pdata[i];
        if (!picked || strcmp(pair->name, picked->name) == 0)
            add_pair(times, calls, pair);
    }
    note_differences(report->profile, old);
    return report_arrange(report, error);
}

static void judge(GPtrArray *regressions, const char *what, uint64_t old_ns, uint64_t new_ns,
                  double percent, double noise_ns)
{
    double growth = change(old_ns, new_ns).real;
    if (growth < noise_ns || growth <= (double)old_ns * percent / 100)
        return;
    g_autofree char *how = describe_change(old_ns, new_ns);
    g_ptr_array_add(regressions, g_strdup_printf("%s went %s", what, how));
}

// The cause of a slowdown comes before its callers, which are as much slower in total.
static gint by_falling_self_change(gconstpointer a, gconstpointer b)
{
    const Cost *one = (*(Pair *const *)a)->cost;
    const Cost *other = (*(Pair *const *)b)->cost;
    double first = change(one[OLD].self_ns, one[NEW].self_ns).real;
    double second = change(other[OLD].self_ns, other[NEW].self_ns).real;
    return (first < second) - (first > second);
}

GPtrArray *diff_regressions(const Profile *old, const Profile *new, double percent)
{
    GPtrArray *regressions = g_ptr_array_new_with_free_func(g_free);
    // A run that was cut short is quick, and must not pass for that.
    if (new->incomplete)
        g_ptr_array_add(regressions, g_strdup("the new run is incomplete"));
    judge(regressions, "wall time", old->wall_ns, new->wall_ns, percent, NOISE_NS);

    // Total times, which stay put when a callee is inlined or renamed.
    double share_ns =
        (double)(old->time.program_ns + old->time.io_ns) * MIN(percent, NOISE_PERCENT_OF_RUN) / 100;
    g_autoptr(GPtrArray) pairs = pair_up(old, new);
    g_ptr_array_sort(pairs, by_falling_self_change);
    for (unsigned i = 0; i < pairs->len; i++) {
        const Pair *pair = pairs->pdata[i];
        const uint64_t *ns = pair->working_ns;
        if (!pair->present[OLD] || !pair->present[NEW])
            continue;
        bool waits = ns[OLD] < pair->cost[OLD].total_ns || ns[NEW] < pair->cost[NEW].total_ns;
        g_autofree char *name = text_fit_name(pair->name, REGRESSION_NAME_WIDTH);
        g_autofree char *what = g_strconcat(name, waits ? ", without waiting," : "", NULL);
        judge(regressions, what, ns[OLD], ns[NEW], percent,
              fmax(fmax(NOISE_NS, share_ns), scatter_of(pair, ns[OLD], ns[NEW])));
    }
    return regressions;
}
