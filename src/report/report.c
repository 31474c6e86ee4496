#include "report/report.h"

#include "common/error.h"

typedef struct {
    void *data;
    GDestroyNotify destroy;
} Kept;

static void release(gpointer element)
{
    Kept *kept = element;
    kept->destroy(kept->data);
}

Report *report_new(Analysis *analysis, const ReportOptions *options)
{
    Report *report = g_new0(Report, 1);
    report->analysis = analysis;
    report->profile = analysis ? analysis->profile : NULL;
    report->work = analysis ? analysis->work : NULL;
    report->runs = g_ptr_array_new();
    if (analysis)
        g_ptr_array_add(report->runs, analysis);
    report->options = options;
    report->tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    report->kept = g_array_new(FALSE, FALSE, sizeof(Kept));
    g_array_set_clear_func(report->kept, release);
    return report;
}

Report *report_new_of_runs(const GPtrArray *runs, const ReportOptions *options)
{
    Report *report = report_new(runs->len == 1 ? runs->pdata[0] : NULL, options);
    if (runs->len > 1)
        g_ptr_array_extend(report->runs, (GPtrArray *)runs, NULL, NULL);
    return report;
}

static unsigned count_runs_with(const Report *report, const char *text, unsigned before)
{
    unsigned count = 0;
    for (unsigned i = 0; i < before; i++)
        count += profile_has_notice(((const Analysis *)report->runs->pdata[i])->profile, text);
    return count;
}

// What several runs have in common is said once. NULL for all but the first of them.
static char *notice_among_runs(const Report *report, unsigned run, const Notice *notice)
{
    if (notice->kind == NOTICE_ADVICE || count_runs_with(report, notice->text, run))
        return NULL;
    const char *name = ((const Analysis *)report->runs->pdata[run])->name;
    unsigned others = count_runs_with(report, notice->text, report->runs->len) - 1;
    return others ? g_strdup_printf("In %s and %u more: %s", name, others, notice->text)
                  : g_strdup_printf("In %s: %s", name, notice->text);
}

GPtrArray *report_notices(const Report *report)
{
    GPtrArray *notices = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < report->runs->len; i++) {
        const Profile *profile = ((const Analysis *)report->runs->pdata[i])->profile;
        for (unsigned j = 0; j < profile->notices->len; j++) {
            const Notice *notice = profile->notices->pdata[j];
            g_autofree char *text =
                report->analysis ? g_strdup(notice->text) : notice_among_runs(report, i, notice);
            if (text)
                g_ptr_array_add(notices, notice_new(notice->kind, text));
        }
    }
    return notices;
}

void report_free(Report *report)
{
    g_ptr_array_unref(report->runs);
    g_ptr_array_unref(report->tables);
    g_array_unref(report->kept);
    g_free(report);
}

Table *report_add_table(Report *report, const char *name, const Column *columns, size_t count)
{
    Table *table = table_new(name, columns, count);
    g_ptr_array_add(report->tables, table);
    return table;
}

void *report_keep(Report *report, void *data, GDestroyNotify destroy)
{
    Kept kept = {data, destroy};
    g_array_append_val(report->kept, kept);
    return data;
}

const Findings *report_findings(Report *report)
{
    if (!report->findings)
        report->findings =
            report_keep(report, findings_find(report->analysis), (GDestroyNotify)findings_free);
    return report->findings;
}

unsigned report_limit(const Report *report, const Table *table)
{
    if (report->options->limit != REPORT_DEFAULT_LIMIT)
        return report->options->limit;
    return report->options->for_reading ? table->text_limit : 0;
}

static bool keep_only_table(Report *report, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < report->tables->len; i++) {
        Table *table = report->tables->pdata[i];
        if (strcmp(table->name, name) == 0) {
            g_ptr_array_set_size(report->tables, (int)i + 1);
            g_ptr_array_remove_range(report->tables, 0, i);
            return true;
        }
        g_string_append_printf(names, "%s%s", i ? ", " : "", table->name);
    }
    return error_set(error, "the %s view has no table \"%s\"; it has: %s", report->view, name,
                     names->str);
}

static bool refuse_sort(const Report *report, GError **error)
{
    const Table *table = report->tables->pdata[0];
    if (!table->sort)
        return error_set(error, "the %s view has a fixed order: leave out --sort", report->view);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < table->columns->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", table_column(table, i)->name);
    return error_set(error, "the %s view has no column \"%s\"; it has: %s", report->view,
                     report->options->sort, names->str);
}

bool report_arrange(Report *report, GError **error)
{
    const ReportOptions *options = report->options;
    if (options->table && !keep_only_table(report, options->table, error))
        return false;
    bool sorted_as_asked = !options->sort;
    for (unsigned i = 0; i < report->tables->len; i++) {
        Table *table = report->tables->pdata[i];
        unsigned limit = report_limit(report, table);
        table_add_mark_columns(table);
        if (table->sort) {
            int column = options->sort ? table_find_column(table, options->sort) : -1;
            // The usual order breaks the ties of the wanted one.
            table_sort(table, table_find_column(table, table->sort), column >= 0 ? 0 : limit);
            if (column >= 0) {
                table_sort(table, column, limit);
                table_show_column(table, column);
                sorted_as_asked = true;
            }
        }
        if (limit)
            table_limit(table, limit);
    }
    return sorted_as_asked || refuse_sort(report, error);
}

bool report_build(Report *report, const View *view, GError **error)
{
    report->view = view->name;
    if (!view->build(report, error))
        return false;
    // A view cannot tell what did not happen from what has no time axis.
    for (unsigned i = 0; report->profile && report->profile->narrowed && i < report->tables->len;
         i++) {
        Table *table = report->tables->pdata[i];
        if (table->empty)
            table->empty = "Nothing is known of this for the period; try without --from and --to.";
    }
    return report_arrange(report, error);
}
