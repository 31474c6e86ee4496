#include "report/diff.h"

#include "report/text.h"
#include "report/views.h"

enum { REGRESSION_NAME_WIDTH = 60 };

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

static Cell change(uint64_t old, uint64_t new)
{
    return cell_real(new >= old ? (double)(new - old) : -(double)(old - new));
}

static Cell percent_change(uint64_t old, uint64_t new)
{
    return old ? cell_real(100 * change(old, new).real / (double)old) : cell_missing();
}

static void add_pair(const Report *report, Table *times, Table *calls, const FunctionPair *pair)
{
    static const char *const statuses[] = {
        [CHANGE_NEW] = "new",         [CHANGE_GONE] = "gone",     [CHANGE_SAME] = "same",
        [CHANGE_UNCLEAR] = "unclear", [CHANGE_SLOWER] = "slower", [CHANGE_FASTER] = "faster"};
    const Namesakes *was = &pair->sides[OLD], *is = &pair->sides[NEW];
    Cell counts[SIDES];
    for (Side side = OLD; side < SIDES; side++) {
        counts[side] = cell_calls_of(&pair->sides[side].cost);
        counts[side].missing &= !pair_has_counts(pair);
    }
    Cell more_calls =
        pair_has_counts(pair) ? change(was->cost.calls, is->cost.calls) : cell_missing();
    TimeCells old = time_cells(report, &was->work, &was->work);
    TimeCells new = time_cells(report, &is->work, &is->work);
    TABLE_ADD_ROW(times, NULL, cell_text(pair->name), counts[OLD], counts[NEW], more_calls,
                  old.self, new.self, change(old.self.number, new.self.number),
                  percent_change(old.self.number, new.self.number), old.total, new.total,
                  change(old.total.number, new.total.number),
                  percent_change(old.total.number, new.total.number),
                  cell_text(statuses[pair_change(pair)]));
    if (more_calls.real != 0 || counts[OLD].at_least || counts[NEW].at_least)
        TABLE_ADD_ROW(calls, NULL, cell_text(pair->name), counts[OLD], counts[NEW], more_calls);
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

bool diff_build(Report *report, const Comparison *comparison, GError **error)
{
    const Profile *old = comparison->sides[OLD]->profile;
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

    const GPtrArray *pairs = comparison->pairs;
    for (unsigned i = 0; i < pairs->len; i++) {
        const FunctionPair *pair = pairs->pdata[i];
        if (!picked || strcmp(pair->name, picked->name) == 0)
            add_pair(report, times, calls, pair);
    }
    return report_arrange(report, error);
}

char *diff_describe_regression(const Regression *regression)
{
    if (regression->kind == REGRESSION_INCOMPLETE)
        return g_strdup("the new run is incomplete");
    g_autofree char *how = describe_change(regression->ns[OLD], regression->ns[NEW]);
    if (regression->kind == REGRESSION_WALL)
        return g_strconcat("wall time went ", how, NULL);
    const Namesakes *sides = regression->pair->sides;
    bool waits = regression->ns[OLD] < sides[OLD].work.total_ns ||
                 regression->ns[NEW] < sides[NEW].work.total_ns;
    g_autofree char *name = text_fit_name(regression->pair->name, REGRESSION_NAME_WIDTH);
    return g_strdup_printf("%s%s went %s", name, waits ? ", without waiting," : "", how);
}
