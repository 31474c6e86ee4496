// --view source: the hot functions' lines, with their time and, after --counts, their counts.
#include "binary/producer.h"
#include "common/error.h"
#include "loops/listing.h"
#include "loops/source_text.h"
#include "report/annotated.h"
#include "report/text.h"
#include "report/views.h"

// Unless asked for more, text lists a few functions, and of a long one only the lines around
// those that have 1% of its time.
enum { TEXT_FUNCTIONS = 5, TEXT_WHOLE_LINES = 60, TEXT_CONTEXT = 2, TEXT_HOT_PERCENT = 1 };

// A loop with this share of its function's time gets a note on what the compiler did with it.
enum { TEXT_REMARK_PERCENT = 5 };

static const Column columns[] = {
    {"file", NULL, COLUMN_PATH},
    {"line", NULL, COLUMN_LINE},
    {"function", NULL, COLUMN_NAME},
    {"depth", NULL, COLUMN_ID},
    {"count", "count", COLUMN_COUNT},
    {"true_count", "true", COLUMN_COUNT},
    {"iterations", "trips", COLUMN_COUNT},
    {"seconds", NULL, COLUMN_SECONDS},
    {"self_seconds", NULL, COLUMN_SECONDS},
    {"percent", "time%", COLUMN_SHARE},
    {"samples", NULL, COLUMN_COUNT},
    {"text", "line  source", COLUMN_TEXT},
    {"form", NULL, COLUMN_TEXT},
    {"remark", NULL, COLUMN_TEXT},
};

typedef struct {
    Report *report;
    Annotation *annotation;
    Table *table;
    GHashTable *texts;      // SourceFile * -> its lines; NULL if they cannot be shown
    const Listing *listing; // being added
    const char *function;   // its name, which stands for its OpenMP constructs too
    bool abridges;
    bool few_samples;
    bool times_idle_line; // some line has time, but a count of 0
} SourceLister;

static const GPtrArray *text_of(SourceLister *lister, SourceFile *file)
{
    if (!g_hash_table_contains(lister->texts, file)) {
        g_autoptr(GError) error = NULL;
        g_hash_table_insert(lister->texts, file, source_text_read(file, &error));
        if (error)
            profile_notice(lister->report->profile,
                           "%s. Its text is not shown, and line numbers are those of the build.",
                           error->message);
    }
    return g_hash_table_lookup(lister->texts, file);
}

static Cell cell_if(bool known, Cell cell)
{
    return known ? cell : (Cell){.missing = true, .blank = true};
}

// A program gets the line as it is. A reader gets it numbered, and indented by its loops if the
// listing has counts.
static const char *shown_text(const SourceLister *lister, unsigned number, unsigned depth,
                              const char *text)
{
    if (lister->report->options->no_source)
        text = NULL;
    if (!lister->report->options->for_reading)
        return text;
    if (!text || !lister->annotation->has_counts)
        return table_keep(lister->table, "%4u  %s", number, text ?: "");
    return table_keep(lister->table, "%4u  %*s%s", number, (int)(2 * depth), "",
                      text + strspn(text, " "));
}

// Text has these below the listing, for the loops that matter in it.
static void note_loop(const SourceLister *lister, const SourceLoop *loop, const char *remark)
{
    const char *form = loop_form(loop);
    if (lister->report->options->for_reading && (form || remark) &&
        loop->own_ns * 100 > lister->listing->self_ns * TEXT_REMARK_PERCENT)
        table_note(lister->table, "Line %u: %s%s%s.", loop->first_line, form ?: "",
                   form && remark ? ", " : "", remark ?: "");
}

static void add_line(SourceLister *lister, Routine *routine, unsigned number, unsigned depth,
                     const char *text)
{
    static const SourceLine nothing;
    const SourceLine *line = source_file_line(routine->file, number) ?: &nothing;
    const SourceLoop *loop = line->opens;
    // In `10 DO I = 1, N`, a loop of GOTOs may start too.
    if (loop && loop->is_goto && loop->next_on_line)
        loop = loop->next_on_line;
    bool counted = line->counts.counted && !line->counts.lacks_count &&
                   !(text && source_text_is_structure(text, routine->is_fortran));
    bool timed = line->time.ns || !lister->report->options->for_reading;
    Cell share = cell_share(line->time.ns, lister->report->work->ns);
    share.approximate = line->time.samples < ANNOTATION_FEW_SAMPLES;
    lister->few_samples |= share.approximate && line->time.ns;
    const SourceLoop *inner = line->loops && loop ? line->loops->pdata[0] : loop;
    Cell remark = inner ? cell_remark(lister->table, inner) : cell_missing();
    if (inner)
        note_loop(lister, inner, remark.text);
    Cell code = cell_text(shown_text(lister, number, depth, text));
    code.wraps =
        line->time.ns && line->time.ns * 100 >= lister->listing->self_ns * TEXT_HOT_PERCENT;
    lister->times_idle_line |= counted && !line->counts.count && line->time.ns;
    TABLE_ADD_ROW(
        lister->table, line, cell_text(routine->file->path), cell_number(number),
        cell_text(lister->function), cell_if(lister->annotation->has_graphs, cell_number(depth)),
        cell_if(counted, cell_number(line->counts.count)),
        cell_if(line->counts.has_true && !line->counts.lacks_true,
                cell_number(line->counts.true_count)),
        cell_if(loop && loop->counted, cell_number(loop ? loop->iterations : 0)),
        cell_number(line->time.ns), cell_number(line->self_ns), cell_if(timed, share),
        cell_number(line->time.samples), code, cell_text(inner ? loop_form(inner) : NULL), remark);
}

static bool is_near_hot_line(const Listing *listing, unsigned number)
{
    for (unsigned near = number - MIN(number, TEXT_CONTEXT); near <= number + TEXT_CONTEXT;
         near++) {
        const SourceLine *line = source_file_line(listing->routine->file, near);
        uint64_t ns = !line         ? 0
                      : line->opens ? MAX(line->opens->time.ns, line->time.ns)
                                    : line->time.ns;
        if (ns && ns * 100 >= listing->self_ns * TEXT_HOT_PERCENT)
            return true;
    }
    return false;
}

static void add_gap(SourceLister *lister)
{
    Cell cells[G_N_ELEMENTS(columns)];
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        cells[i] = cell_if(column_is_text(&columns[i]), cell_text(" ..."));
    table_add_row(lister->table, NULL, cells, G_N_ELEMENTS(cells));
}

static void add_lines(SourceLister *lister, const Listing *listing)
{
    Routine *routine = listing->routine;
    const GPtrArray *text = text_of(lister, routine->file);
    unsigned first = routine->first_line;
    if (!text || !first || listing->last_line > text->len) {
        for (guint i = 0; i < listing->lines->len; i++) {
            unsigned number = g_array_index(listing->lines, unsigned, i);
            const SourceLine *line = source_file_line(routine->file, number);
            add_line(lister, routine, number,
                     line->loops ? ((SourceLoop *)line->loops->pdata[0])->depth : 0, NULL);
        }
        return;
    }
    // Without a graph, the function is known to reach only as far as its last sample.
    unsigned last = MIN(listing->last_line + (routine->linker_name ? 0 : TEXT_CONTEXT), text->len);
    g_autofree unsigned *depths = listing_depths(listing, text, last);
    bool whole = !lister->abridges || last - first < TEXT_WHOLE_LINES || !listing->self_ns;
    bool skipping = false;
    for (unsigned number = first; number <= last; number++) {
        bool shown = whole || number == first || is_near_hot_line(listing, number);
        if (shown)
            add_line(lister, routine, number, depths[number - first], text->pdata[number - 1]);
        else if (!skipping)
            add_gap(lister);
        skipping = !shown;
    }
}

static void add_table(SourceLister *lister, const Listing *listing)
{
    Table *table = lister->table =
        report_add_table(lister->report, "source", columns, G_N_ELEMENTS(columns));
    table->empty = "No sample fell on a line of source: the run was too short, or the program has "
                   "no line information.";
    if (!lister->annotation->has_counts) {
        table_hide_column(table, "count");
        table_hide_column(table, "true_count");
        table_hide_column(table, "iterations");
    }
    if (!listing)
        return;
    g_autofree char *time = text_duration((double)listing->self_ns);
    g_autofree char *name = text_fit_name(lister->function, lister->report->options->width);
    table->title = table_keep(table, "%s, %s:%u: %s (%.1f%%) on its own lines", name,
                              listing->routine->file->path, listing->routine->first_line, time,
                              cell_share(listing->self_ns, lister->report->work->ns).real);
}

// Time has no line if no sample fell in it, or its code has no line information.
static void add_unplaced(Report *report, const Annotation *annotation, const RoutineFilter *filter)
{
    static const Column unplaced_columns[] = {
        {"function", "function", COLUMN_NAME},
        {"seconds", "time", COLUMN_SECONDS},
        {"percent", "time%", COLUMN_SHARE},
    };
    Table *table = NULL;
    for (guint i = 0; i < report->profile->functions->len; i++) {
        const Function *function = report->profile->functions->pdata[i];
        uint64_t ns = annotation_unplaced_ns(annotation, function);
        if (!ns || ns * 100 < report->work->ns * TEXT_HOT_PERCENT ||
            !routine_filter_passes(filter, function->name))
            continue;
        table = table
                    ?: report_add_table(report, "unplaced", unplaced_columns,
                                        G_N_ELEMENTS(unplaced_columns));
        table->title = "Time that cannot be placed on a line";
        table->sort = "seconds";
        table->text_limit = TEXT_FUNCTIONS;
        TABLE_ADD_ROW(table, function, cell_text(function->name), cell_number(ns),
                      cell_share(ns, report->work->ns));
    }
}

static void free_text(void *text)
{
    if (text)
        g_ptr_array_unref(text);
}

// A program gets one table, so that CSV has it all; a reader gets one for each function.
bool view_source(Report *report, GError **error)
{
    const ReportOptions *options = report->options;
    SourceLister lister = {
        .report = report,
        .annotation = analysis_annotation(report->analysis),
        .texts = report_keep(report, g_hash_table_new_full(NULL, NULL, NULL, free_text),
                             (GDestroyNotify)g_hash_table_unref),
        .abridges = options->for_reading && options->limit && !options->function,
    };
    g_autoptr(GArray) listings = annotation_listings(lister.annotation);
    g_auto(RoutineFilter) filter = routine_filter(report);
    guint listed = 0;
    for (; listed < listings->len && !(lister.abridges && listed == TEXT_FUNCTIONS); listed++) {
        const Listing *listing = &g_array_index(listings, Listing, listed);
        g_autofree char *name =
            name_without_construct(routine_name(lister.annotation, listing->routine));
        if (!routine_filter_passes(&filter, name))
            continue;
        lister.listing = listing;
        lister.function = g_string_chunk_insert_const(lister.annotation->strings, name);
        if (options->for_reading || !lister.table)
            add_table(&lister, options->for_reading ? listing : NULL);
        add_lines(&lister, listing);
        g_autofree char *built = producer_summary(listing->routine->file->producer);
        if (built && options->for_reading)
            table_note(lister.table, "Compiled with %s.", built);
    }
    if (!lister.table && options->function)
        return error_set(error, "no function that fits \"%s\" has samples or counts",
                         options->function);
    if (!lister.table)
        add_table(&lister, NULL);

    if (listed < listings->len)
        table_note(lister.table,
                   "... and %u more functions; name one with --function, or use --limit 0.",
                   listings->len - listed);
    if (lister.table->rows->len)
        table_note(lister.table, "A line's time is sampled, and includes what it calls.%s",
                   lister.few_samples ? " ~ marks too few samples to tell: run for longer." : "");
    if (lister.table->rows->len && lister.annotation->has_counts)
        table_note(lister.table, "Count: how often the line ran. True: how often its IF held. "
                                 "Trips: how often its loop's body started.");
    if (lister.times_idle_line)
        table_note(lister.table, "A line that never ran has time where the optimiser gave its "
                                 "number to other code.");
    table_note_counts(lister.table, lister.annotation);
    if (!options->for_page)
        add_unplaced(report, lister.annotation, &filter);
    return true;
}
