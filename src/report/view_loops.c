// --view loops: each loop's time and trips, nested, the hottest nest first.
#include "loops/source_text.h"
#include "report/annotated.h"
#include "report/views.h"

enum { TEXT_ROWS = 30 };

static const Column columns[] = {
    {"file", "loop", COLUMN_PATH},         {"line", NULL, COLUMN_LINE},
    {"function", "function", COLUMN_NAME}, {"depth", NULL, COLUMN_ID},
    {"entries", "entries", COLUMN_COUNT},  {"iterations", "iterations", COLUMN_COUNT},
    {"seconds", "time", COLUMN_SECONDS},   {"percent", "time%", COLUMN_SHARE},
    {"mean_trips", "mean", COLUMN_REAL},   {"last_line", NULL, COLUMN_LINE},
    {"samples", NULL, COLUMN_COUNT},       {"few_samples", NULL, COLUMN_FLAG},
    {"shares_line", NULL, COLUMN_FLAG},
};

typedef struct {
    const Report *report;
    Annotation *annotation;
    Table *table;
    const RoutineFilter *filter;
    GHashTable *checked; // the files that have been compared with the build
    bool few_samples;
    bool shared_lines;
} LoopLister;

static int hottest_first(const void *a, const void *b)
{
    const SourceLoop *left = *(void *const *)a, *right = *(void *const *)b;
    if (left->time.ns != right->time.ns)
        return left->time.ns < right->time.ns ? 1 : -1;
    if (left->iterations != right->iterations)
        return left->iterations < right->iterations ? 1 : -1;
    return strcmp(left->file->path, right->file->path)
               ?: (left->first_line > right->first_line) - (left->first_line < right->first_line);
}

// Text has one column for the place, so that it can be indented.
static const char *place_of(const LoopLister *lister, const SourceLoop *loop)
{
    if (!lister->report->options->for_reading)
        return loop->file->path;
    g_autofree char *name = g_path_get_basename(loop->file->path);
    return table_keep(lister->table, loop->first_line == loop->last_line ? "%s:%u" : "%s:%u-%u",
                      name, loop->first_line, loop->last_line);
}

static void check_source(LoopLister *lister, SourceFile *file)
{
    if (!g_hash_table_add(lister->checked, file))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) text = source_text_read(file, &error);
    if (!text && g_file_test(file->path, G_FILE_TEST_EXISTS))
        profile_notice(lister->report->profile, "%s; its line numbers are those of the build.",
                       error->message);
}

static void add_row(LoopLister *lister, SourceLoop *loop, const char *function)
{
    bool few = loop->time.samples < ANNOTATION_FEW_SAMPLES;
    Cell time = cell_number(loop->time.ns);
    Cell share = cell_share(loop->time.ns, lister->report->work->ns);
    Cell entries = cell_number(loop->entries), iterations = cell_number(loop->iterations);
    Cell mean = cell_real((double)loop->iterations / (double)MAX(loop->entries, 1));
    entries.missing = iterations.missing = !loop->counted;
    mean.missing = !loop->counted || !loop->entries;
    time.approximate = share.approximate = few || loop->shares_time;
    time.missing = share.missing = !loop->time.ns && lister->report->options->for_reading;

    unsigned limit = report_limit(lister->report, lister->table);
    if (!limit || lister->table->rows->len < limit) {
        lister->few_samples |= few;
        lister->shared_lines |= loop->shares_time;
        check_source(lister, loop->file);
    }
    TABLE_ADD_ROW(lister->table, loop, cell_text(place_of(lister, loop)),
                  cell_number(loop->first_line), cell_text(function), cell_number(loop->depth),
                  entries, iterations, time, share, mean, cell_number(loop->last_line),
                  cell_number(loop->time.samples), cell_number(few), cell_number(loop->shares_time))
        ->indent = loop->depth - 1;
}

static void add_rows(LoopLister *lister, GPtrArray *loops)
{
    g_ptr_array_sort(loops, hottest_first);
    for (guint i = 0; i < loops->len; i++) {
        SourceLoop *loop = loops->pdata[i];
        const char *function = routine_name(lister->annotation, loop->routine);
        if (!loop->parent && !routine_filter_passes(lister->filter, function))
            continue;
        add_row(lister, loop, function);
        add_rows(lister, loop->children);
    }
}

bool view_loops(Report *report, G_GNUC_UNUSED GError **error)
{
    Annotation *annotation = report_annotation(report);
    Table *table = report_add_table(report, "loops", columns, G_N_ELEMENTS(columns));
    table->text_limit = TEXT_ROWS;
    table->empty = report->options->function ? "No function of that name has a loop."
                                             : "The program has no loops.";
    if (!annotation->has_graphs)
        table->empty = "The program was built without --loops. Build it with "
                       "`prof-wrap --loops make`, or with --counts for trip counts too.";
    if (!annotation->has_graphs && !report->options->for_reading && !report->options->for_page)
        profile_notice(report->profile, "%s", table->empty);
    if (!annotation->has_counts) {
        table_hide_column(table, "entries");
        table_hide_column(table, "iterations");
        table_hide_column(table, "mean_trips");
    }

    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    g_auto(RoutineFilter) filter = routine_filter(report);
    LoopLister lister = {report, annotation, table, &filter, checked, false, false};
    add_rows(&lister, annotation->nests);
    if (lister.few_samples)
        table_note(table,
                   "Times marked ~ or - have under %d samples, too few to tell: run for longer.",
                   ANNOTATION_FEW_SAMPLES);
    if (lister.shared_lines)
        table_note(table, "~ also marks loops side by side on one line, which share its time.");
    table_note_counts(table, annotation);
    return true;
}
