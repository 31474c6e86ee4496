// --view openmp: each parallel region's work and waiting, and the serial code between them.
#include "report/views.h"

// Text leaves out serial code that costs less than this part of the threads' time.
enum { SERIAL_TEXT_ROWS = 8, SERIAL_TEXT_PART = 1000 };

static Cell cell_line(unsigned line)
{
    return line ? cell_number(line) : cell_missing();
}

static void add_regions(Report *report, const Openmp *openmp)
{
    static const Column columns[] = {
        {"function", "function", COLUMN_NAME},
        {"file", "source", COLUMN_SOURCE},
        {"line", NULL, COLUMN_LINE},
        {"entries", "entries", COLUMN_COUNT},
        {"work_seconds", "work", COLUMN_SECONDS},
        {"wait_seconds", "wait", COLUMN_SECONDS},
        {"imbalance_seconds", "imbalance", COLUMN_SECONDS},
        {"lock_seconds", "locks", COLUMN_SECONDS},
        {"tasks", "tasks", COLUMN_COUNT},
        {"threads", NULL, COLUMN_COUNT},
        {"wall_seconds", NULL, COLUMN_SECONDS},
        {"wait_percent", "wait%", COLUMN_SHARE},
        {"body", NULL, COLUMN_NAME},
        {"nested", NULL, COLUMN_FLAG},
    };
    Table *table = report_add_table(report, "regions", columns, G_N_ELEMENTS(columns));
    table->sort = "wall_seconds";
    table->text_limit = VIEW_TEXT_ROWS;
    table->empty =
        report->profile->one_thread
            ? "Regions are measured for whole teams; leave out --thread."
            : "No parallel region was seen. OpenMP's library must be linked dynamically.";
    bool has_tasks = false, has_locks = false;
    for (unsigned i = 0; i < openmp->regions->len; i++) {
        const ParallelRegion *region = &g_array_index(openmp->regions, ParallelRegion, i);
        const TeamTime *time = &region->time;
        UserPlace place = region->body.file ? region->body : region->opener;
        uint64_t wait_ns = time->team_ns - time->work_ns;
        has_tasks |= time->tasks > 0;
        has_locks |= time->lock_ns > 0;
        TABLE_ADD_ROW(table, NULL, cell_text(region->opener.name ?: region->body.name ?: "(unknown)"),
                      cell_text(place.file), cell_line(place.line), cell_number(time->entries),
                      cell_number(time->work_ns), cell_number(wait_ns),
                      cell_number(time->imbalance_ns), cell_number(time->lock_ns),
                      cell_number(time->tasks), cell_number(time->threads),
                      cell_number(time->wall_ns), cell_share(wait_ns, time->team_ns),
                      cell_text(region->body.name), cell_number(region->is_nested));
    }
    if (!has_tasks)
        table_hide_column(table, "tasks");
    if (!has_locks)
        table_hide_column(table, "lock_seconds");
    if (openmp->regions->len)
        table_note(table,
                   "Work and wait are summed over the team. Imbalance is the part of the wait "
                   "that equal work from each barrier to the next would remove.");
}

static void add_serial_code(Report *report, const Openmp *openmp)
{
    static const Column columns[] = {
        {"function", "function", COLUMN_NAME},
        {"seconds", "time", COLUMN_SECONDS},
        {"idle_seconds", "others idle", COLUMN_SECONDS},
        {"idle_percent", "lost%", COLUMN_SHARE},
    };
    Table *table = report_add_table(report, "serial", columns, G_N_ELEMENTS(columns));
    table->title = "Serial code, during which the other threads idle";
    table->sort = "seconds";
    table->text_limit = SERIAL_TEXT_ROWS;
    for (unsigned i = 0; i < openmp->serial->len; i++) {
        const SerialCode *code = &g_array_index(openmp->serial, SerialCode, i);
        if (i && report->options->for_reading &&
            code->idle_ns < openmp->capacity_ns / SERIAL_TEXT_PART)
            break;
        TABLE_ADD_ROW(table, code->function, cell_text(code->function->name), cell_number(code->ns),
                      cell_number(code->idle_ns), cell_share(code->idle_ns, openmp->capacity_ns));
    }
    table_add_function_columns(table, true);
}

bool view_openmp(Report *report, GError **error)
{
    const Function *within;
    if (!report_pick_any_function(report, &within, error))
        return false;
    const Openmp *openmp = analysis_openmp(report->analysis, within);
    add_regions(report, openmp);
    if (openmp->serial->len || !report->options->for_reading)
        add_serial_code(report, openmp);
    return true;
}
