#include "report/diff.h"

#include "analysis/sampling.h"
#include "profile/split.h"
#include "report/text.h"
#include "report/views.h"

enum { REGRESSION_NAME_WIDTH = 60, MAX_REGRESSIONS_SHOWN = 10 };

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

static Cell percent_change(const Difference *difference)
{
    double old = difference->sides[OLD].value;
    return old > 0 ? cell_real(100 * difference->growth / old) : cell_missing();
}

static Cell cell_of(const Difference *difference, Side side)
{
    return cell_number(nearest_whole(difference->sides[side].value));
}

static void add_pair(const Comparison *comparison, Table *times, Table *calls,
                     const FunctionPair *pair)
{
    static const char *const statuses[] = {
        [CHANGE_NEW] = "new",         [CHANGE_GONE] = "gone",     [CHANGE_SAME] = "same",
        [CHANGE_UNCLEAR] = "unclear", [CHANGE_SLOWER] = "slower", [CHANGE_FASTER] = "faster"};
    Difference count = pair_difference(comparison, pair, FIGURE_CALLS);
    Difference self = pair_difference(comparison, pair, FIGURE_SELF);
    Difference total = pair_difference(comparison, pair, FIGURE_TOTAL);
    Cell counts[SIDES], selves[SIDES];
    for (Side side = OLD; side < SIDES; side++) {
        const Cost *work = pair->sides[side] ? &pair->sides[side]->work : &(Cost){0};
        counts[side] = cell_calls_of(work);
        counts[side].number = cell_of(&count, side).number;
        counts[side].missing &= !pair_has_counts(pair);
        counts[side].approximate = !count.sides[side].is_constant;
        selves[side] = cell_of(&self, side);
        selves[side].approximate = sampling_is_rough(work->self_ns, work->self_variance);
    }
    Cell more_calls = pair_has_counts(pair) ? cell_real(count.growth) : cell_missing();
    TABLE_ADD_ROW(times, NULL, cell_text(pair->name), counts[OLD], counts[NEW], more_calls,
                  selves[OLD], selves[NEW], cell_real(self.growth), percent_change(&self),
                  cell_of(&total, OLD), cell_of(&total, NEW), cell_real(total.growth),
                  percent_change(&total), cell_text(statuses[pair_change(comparison, pair)]));
    if (fabs(more_calls.real) > count.margin || counts[OLD].at_least || counts[NEW].at_least)
        TABLE_ADD_ROW(calls, NULL, cell_text(pair->name), counts[OLD], counts[NEW], more_calls);
}

static char *describe_change(double old, double new, bool is_time)
{
    g_autofree char *from = is_time ? text_duration(old) : g_strdup_printf("%.0f", old);
    g_autofree char *to = is_time ? text_duration(new) : g_strdup_printf("%.0f", new);
    if (new >= 10 * old)
        return g_strdup_printf("from %s to %s", from, to);
    return g_strdup_printf("from %s to %s (%+.1f%%)", from, to, 100 * (new - old) / old);
}

bool diff_build(Report *report, const Comparison *comparison, GError **error)
{
    const Repeats *was = comparison->sides[OLD], *is = comparison->sides[NEW];
    const Profile *old = was->analysis->profile;
    const char *wanted = report->options->function;
    const Function *picked = wanted ? pick_function(report->profile, wanted, NULL) : NULL;
    // It may be gone from the new run.
    if (wanted && !picked)
        picked = pick_function(old, wanted, NULL) ?: pick_function(report->profile, wanted, error);
    if (wanted && !picked)
        return false;
    report->view = "diff";
    g_autofree char *date = text_date(old->start_unix_ns);
    g_autofree char *wall = describe_change(repeats_run_estimate(was, RUN_WALL).value,
                                            repeats_run_estimate(is, RUN_WALL).value, true);
    Table *times = report_add_table(report, "functions", time_columns, G_N_ELEMENTS(time_columns));
    times->title = table_keep(times, "Old run: %s; wall time %s%s", date, wall,
                              was->count + is->count > 2 ? "; all per repeat" : "");
    times->sort = "self_change_seconds";
    Table *calls = report_add_table(report, "calls", call_columns, G_N_ELEMENTS(call_columns));
    calls->sort = "calls_change";
    calls->title = "Call counts that changed:";
    calls->empty = "None.";
    times->text_limit = calls->text_limit = VIEW_TEXT_ROWS;

    const GArray *pairs = comparison->pairs;
    for (unsigned i = 0; i < pairs->len; i++) {
        const FunctionPair *pair = &g_array_index(pairs, FunctionPair, i);
        if (!picked || strcmp(pair->name, picked->name) == 0)
            add_pair(comparison, times, calls, pair);
    }
    return report_arrange(report, error);
}

static bool was_hindered(const Comparison *comparison)
{
    return repeats_run_estimate(comparison->sides[OLD], RUN_PREEMPTED).value +
               repeats_run_estimate(comparison->sides[NEW], RUN_PREEMPTED).value >
           repeats_run_estimate(comparison->sides[OLD], RUN_WALL).value / 100;
}

static char *describe_regression(const Comparison *comparison, const Regression *regression,
                                 GateLimits limits)
{
    bool is_time = regression->kind < REGRESSION_CALLS;
    g_autofree char *start = g_strdup_printf(
        "fails the check at %g%%", is_time && limits.time >= 0 ? limits.time : limits.counts);
    g_autofree char *how =
        describe_change(regression->values[OLD], regression->values[NEW], is_time);
    g_autofree char *name =
        text_fit_name(regression->pair ? regression->pair->name : "", REGRESSION_NAME_WIDTH);
    switch (regression->kind) {
    case REGRESSION_INCOMPLETE:
        return g_strdup_printf("%s: the new run is incomplete", start);
    case REGRESSION_FAILED:
        return g_strdup_printf("%s: the new run's command failed", start);
    case REGRESSION_WALL:
        return g_strdup_printf("%s: wall time%s went %s%s%s", start,
                               was_hindered(comparison) ? ", less the waits for a processor," : "",
                               how, *name ? ", most of all in " : "", name);
    case REGRESSION_BUSY:
        return g_strdup_printf("%s: %s went %s of CPU time", start, name, how);
    default:
        return g_strdup_printf("%s: the %s of %s went %s", start,
                               regression->kind == REGRESSION_CALLS ? "calls" : "allocations", name,
                               how);
    }
}

bool diff_judge(Report *report, const Comparison *comparison, GateLimits limits)
{
    g_autoptr(GArray) regressions = gate_regressions(comparison, limits);
    GPtrArray *verdict = g_ptr_array_new_with_free_func(g_free);
    report->verdict = report_keep(report, verdict, (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(verdict, g_strdup(regressions->len ? "Performance check failed"
                                                       : "Performance check passed"));
    for (unsigned i = 0; i < MIN(regressions->len, MAX_REGRESSIONS_SHOWN); i++)
        g_ptr_array_add(
            verdict,
            describe_regression(comparison, &g_array_index(regressions, Regression, i), limits));
    if (regressions->len > MAX_REGRESSIONS_SHOWN)
        g_ptr_array_add(
            verdict, g_strdup_printf("... and %u more", regressions->len - MAX_REGRESSIONS_SHOWN));
    if (regressions->len && limits.time >= 0 &&
        (comparison->sides[OLD]->count == 1 || comparison->sides[NEW]->count == 1))
        profile_add_notice(report->profile, NOTICE_ADVICE,
                           "A single run does not know how much its times vary. For a check that "
                           "can be trusted, record both with prof-run --repeat 5.");
    return regressions->len == 0;
}
