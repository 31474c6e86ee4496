// --view loops: each loop's time and trips, nested, the hottest nest first.
#include "loops/source_text.h"
#include "report/annotated.h"
#include "report/text.h"
#include "report/views.h"

#include <inttypes.h>

enum { TEXT_ROWS = 30, TEXT_REMARKS = 8, LEAST_NAME_WIDTH = 10 };

static const Column columns[] = {
    {"file", "loop", COLUMN_TEXT},         {"line", NULL, COLUMN_LINE},
    {"function", "function", COLUMN_NAME}, {"depth", NULL, COLUMN_ID},
    {"entries", "entries", COLUMN_COUNT},  {"iterations", "trips", COLUMN_COUNT},
    {"seconds", "time", COLUMN_SECONDS},   {"percent", "time%", COLUMN_SHARE},
    {"mean_trips", "mean", COLUMN_REAL},   {"last_line", NULL, COLUMN_LINE},
    {"samples", NULL, COLUMN_COUNT},       {"few_samples", NULL, COLUMN_FLAG},
    {"shares_line", NULL, COLUMN_FLAG},    {"innermost", NULL, COLUMN_FLAG},
    {"form", NULL, COLUMN_TEXT},           {"vectorised", NULL, COLUMN_FLAG},
    {"remark", NULL, COLUMN_TEXT},
};

static const Column remark_columns[] = {
    {"percent", "time%", COLUMN_SHARE},
    {"loop", "loop", COLUMN_PATH},
    {"remark", "vector code", COLUMN_WHOLE},
};

typedef struct {
    Report *report;
    Annotation *annotation;
    Table *table;
    GHashTable *shown;      // a set of SourceLoop *
    GHashTable *checked;    // the files that have been compared with the build
    unsigned figures_width; // the columns of text that the numbers take, at most
    bool few_samples;
    bool shared_lines;
} LoopLister;

// Beside the counts, which distort it anyway, narrow text has a loop's time only as a share.
static bool shows_seconds(const Report *report, const Annotation *annotation)
{
    enum { WIDE_TEXT = 100 };
    const ReportOptions *options = report->options;
    return !options->for_reading || !annotation->has_counts || options->width >= WIDE_TEXT;
}

// A loop comes after those around it.
static int hottest_first(const void *a, const void *b)
{
    const SourceLoop *left = *(void *const *)a, *right = *(void *const *)b;
    if (left->time.ns != right->time.ns)
        return left->time.ns < right->time.ns ? 1 : -1;
    if (left->depth != right->depth)
        return left->depth < right->depth ? -1 : 1;
    if (left->iterations != right->iterations)
        return left->iterations < right->iterations ? 1 : -1;
    return strcmp(left->file->path, right->file->path)
               ?: (left->first_line > right->first_line) - (left->first_line < right->first_line);
}

// All the loops that --function leaves in, the hottest first.
static GPtrArray *rank_loops(const Report *report, Annotation *annotation)
{
    g_auto(RoutineFilter) filter = routine_filter(report);
    GPtrArray *loops = g_ptr_array_new();
    for (guint i = 0; i < annotation->nests->len; i++) {
        SourceLoop *nest = annotation->nests->pdata[i];
        if (routine_filter_passes(&filter, routine_name(annotation, nest->routine)))
            g_ptr_array_add(loops, nest);
    }
    for (guint i = 0; i < loops->len; i++)
        g_ptr_array_extend(loops, ((SourceLoop *)loops->pdata[i])->children, NULL, NULL);
    g_ptr_array_sort(loops, hottest_first);
    return loops;
}

// The rows go to the hottest loops, in whichever nest they are. Unless it is asked for more, text
// has no loop that shows neither time nor trips, if others do.
static void choose_rows(LoopLister *lister, const GPtrArray *ranking)
{
    const ReportOptions *options = lister->report->options;
    unsigned limit = report_limit(lister->report, lister->table) ?: ranking->len;
    bool skips_idle = options->for_reading && options->limit == REPORT_DEFAULT_LIMIT &&
                      ranking->len && ((SourceLoop *)ranking->pdata[0])->time.ns;
    for (guint i = 0; i < ranking->len && g_hash_table_size(lister->shown) < limit; i++) {
        SourceLoop *loop = ranking->pdata[i];
        if ((!skips_idle || loop->time.ns || loop->entries) &&
            (!loop->parent || g_hash_table_contains(lister->shown, loop->parent)))
            g_hash_table_add(lister->shown, loop);
    }
    lister->table->omitted = ranking->len - g_hash_table_size(lister->shown);
}

static const char *short_place(Table *table, const SourceLoop *loop)
{
    g_autofree char *name = g_path_get_basename(loop->file->path);
    return table_keep(table, loop->first_line == loop->last_line ? "%s:%u" : "%s:%u-%u", name,
                      loop->first_line, loop->last_line);
}

static void measure_figures(LoopLister *lister, const GPtrArray *ranking)
{
    enum { SHARE_WIDTH = 8, BAR_WIDTH = 6, TIME_WIDTH = 10, COUNT_GAPS = 6 };
    const ReportOptions *options = lister->report->options;
    lister->figures_width = SHARE_WIDTH + (options->terminal ? BAR_WIDTH : 0) +
                            (shows_seconds(lister->report, lister->annotation) ? TIME_WIDTH : 0);
    uint64_t entries = 1000000, iterations = 10000, mean = 10000; // as wide as a heading or 10.00
    for (guint i = 0; i < ranking->len; i++) {
        const SourceLoop *loop = ranking->pdata[i];
        if (g_hash_table_contains(lister->shown, loop)) {
            entries = MAX(entries, loop->entries);
            iterations = MAX(iterations, loop->iterations);
            mean = MAX(mean, loop->iterations / MAX(loop->entries, 1) + 1);
        }
    }
    if (lister->annotation->has_counts)
        lister->figures_width += COUNT_GAPS + snprintf(NULL, 0, "%" PRIu64 "%" PRIu64 "%" PRIu64,
                                                       entries, iterations, mean);
}

// Text has one column for all that names a loop, so that the rest gives way to the place.
static const char *label_of(const LoopLister *lister, const SourceLoop *loop, const char *function)
{
    const ReportOptions *options = lister->report->options;
    if (!options->for_reading)
        return loop->file->path;
    const char *label = table_keep(lister->table, "%s%s", short_place(lister->table, loop),
                                   loop->children->len ? "" : " *");
    unsigned used = lister->figures_width + 2 * (loop->depth - 1);
    unsigned room = options->width - MIN(used, options->width);
    const char *form = loop_form(loop);
    if (form)
        label = table_keep(lister->table, "%s %s", label,
                           text_width(label) + 1 + strlen(form) <= room ? form : "array");
    used = text_width(label) + strlen(" in ");
    if (loop->parent || used + MIN(LEAST_NAME_WIDTH, text_width(function)) > room)
        return label;
    g_autofree char *name = text_fit_name(function, room - used);
    return table_keep(lister->table, "%s in %s", label, name);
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

static Cell cell_share_of(const Report *report, const SourceLoop *loop)
{
    Cell share = cell_share(loop->time.ns, report->work->ns);
    share.approximate = loop->time.samples < ANNOTATION_FEW_SAMPLES || loop->shares_time;
    share.missing = !loop->time.ns && report->options->for_reading;
    return share;
}

static void add_row(LoopLister *lister, SourceLoop *loop)
{
    const char *function = routine_name(lister->annotation, loop->routine);
    bool few = loop->time.samples < ANNOTATION_FEW_SAMPLES;
    Cell share = cell_share_of(lister->report, loop), time = share;
    time.number = loop->time.ns;
    Cell entries = cell_number(loop->entries), iterations = cell_number(loop->iterations);
    Cell mean = cell_real((double)loop->iterations / (double)MAX(loop->entries, 1));
    entries.missing = iterations.missing = !loop->counted;
    mean.missing = !loop->counted || !loop->entries;
    const Remark *remark = loop_remark(loop);
    Cell vectorised = remark ? cell_number(remark->kind >= REMARK_VECTORISED) : cell_missing();

    lister->few_samples |= few;
    lister->shared_lines |= loop->shares_time;
    check_source(lister, loop->file);
    TABLE_ADD_ROW(lister->table, loop, cell_text(label_of(lister, loop, function)),
                  cell_number(loop->first_line), cell_text(function), cell_number(loop->depth),
                  entries, iterations, time, share, mean, cell_number(loop->last_line),
                  cell_number(loop->time.samples), cell_number(few), cell_number(loop->shares_time),
                  cell_number(!loop->children->len), cell_text(loop_form(loop)), vectorised,
                  cell_remark(lister->table, loop))
        ->indent = loop->depth - 1;
}

static void add_rows(LoopLister *lister, GPtrArray *loops)
{
    g_ptr_array_sort(loops, hottest_first);
    for (guint i = 0; i < loops->len; i++) {
        SourceLoop *loop = loops->pdata[i];
        if (g_hash_table_contains(lister->shown, loop)) {
            add_row(lister, loop);
            add_rows(lister, loop->children);
        }
    }
}

static void add_notes(const LoopLister *lister)
{
    Table *table = lister->table;
    if (table->rows->len && lister->report->options->for_reading)
        table_note(table, "* An innermost loop. A loop's time includes all that it calls.");
    if (table->rows->len && lister->annotation->has_counts)
        table_note(table, "Entries: how often the loop was reached. Trips: how often its body "
                          "started. Mean: trips per entry.");
    if (lister->few_samples)
        table_note(table,
                   "Times marked ~ or - have under %d samples, too few to tell: run for longer.",
                   ANNOTATION_FEW_SAMPLES);
    if (lister->shared_lines)
        table_note(table, "~ also marks loops side by side on one line, which share its time.");
    table_note_counts(table, lister->annotation);
}

// Text has no room for the remarks beside the nests, so it lists those of the hottest loops apart.
static void add_remarks(const LoopLister *lister, const GPtrArray *ranking)
{
    Table *table = NULL;
    for (guint i = 0; i < ranking->len && !(table && table->rows->len == TEXT_REMARKS); i++) {
        SourceLoop *loop = ranking->pdata[i];
        if (!loop_remark(loop) || loop->own_ns * 2 < loop->time.ns ||
            !g_hash_table_contains(lister->shown, loop))
            continue;
        table = table
                    ?: report_add_table(lister->report, "remarks", remark_columns,
                                        G_N_ELEMENTS(remark_columns));
        table->title = "What the compiler made of the hottest inner loops";
        TABLE_ADD_ROW(table, loop, cell_share_of(lister->report, loop),
                      cell_text(short_place(table, loop)), cell_remark(table, loop));
    }
}

bool view_loops(Report *report, G_GNUC_UNUSED GError **error)
{
    const ReportOptions *options = report->options;
    Annotation *annotation = analysis_annotation(report->analysis);
    Table *table = report_add_table(report, "loops", columns, G_N_ELEMENTS(columns));
    table->text_limit = TEXT_ROWS;
    table->empty =
        options->function ? "No function of that name has a loop." : "The program has no loops.";
    if (!annotation->has_graphs)
        table->empty = "The program was built without --loops. Build it with "
                       "`prof-wrap --loops make`, or with --counts for trip counts too.";
    if (!annotation->has_graphs && !options->for_reading && !options->for_page)
        profile_notice(report->profile, "%s", table->empty);
    if (options->for_reading)
        table_hide_column(table, "function");
    if (!shows_seconds(report, annotation))
        table_hide_column(table, "seconds");
    if (!annotation->has_counts) {
        table_hide_column(table, "entries");
        table_hide_column(table, "iterations");
        table_hide_column(table, "mean_trips");
    }

    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) ranking = rank_loops(report, annotation);
    LoopLister lister = {report, annotation, table, shown, .checked = checked};
    choose_rows(&lister, ranking);
    measure_figures(&lister, ranking);
    add_rows(&lister, annotation->nests);
    add_notes(&lister);
    if (options->for_reading)
        add_remarks(&lister, ranking);
    return true;
}
