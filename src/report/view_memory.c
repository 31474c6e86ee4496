// --view memory: who allocated how much, and what was live at the peak and at exit.
#include "analysis/memory.h"
#include "report/text.h"
#include "report/views.h"

enum { MINOR_TEXT_ROWS = 8, PATH_NAME_WIDTH = 24 };

static const char outside[] = "(outside your functions)";

static Cell exact_or_not(uint64_t number, bool is_estimated)
{
    return (Cell){.number = number, .approximate = is_estimated};
}

// The callee comes first. Text shortens each name, to leave room for the callers.
static const char *describe_path(Table *table, const CallPath *path, bool whole)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; path; path = path_of_user(path->parent)) {
        const char *name = path->function->name;
        g_autofree char *brief =
            whole ? NULL : text_fit_name(name, MIN(text_least_name_width(name), PATH_NAME_WIDTH));
        g_string_append_printf(text, "%s%s", text->len ? " < " : "", brief ?: name);
    }
    return table_keep(table, "%s", text->str);
}

static Table *add_users(Report *report, const char *name, const GArray *users, bool are_paths)
{
    const Column columns[] = {
        {are_paths ? "path" : "function", are_paths ? "path" : "function",
         are_paths ? COLUMN_TEXT : COLUMN_NAME},
        {"allocations", "allocations", COLUMN_COUNT},
        {"bytes_allocated", "allocated", COLUMN_BYTES},
        {"bytes_at_peak", "at peak", COLUMN_BYTES},
        {"bytes_at_exit", "at exit", COLUMN_BYTES},
        {"file", are_paths ? NULL : "source", COLUMN_SOURCE},
        {"line", NULL, COLUMN_LINE},
        {"estimated", NULL, COLUMN_FLAG},
    };
    Table *table = report_add_table(report, name, columns, G_N_ELEMENTS(columns));
    table->sort = "bytes_allocated";
    table->text_limit = MINOR_TEXT_ROWS;
    for (unsigned i = 0; i < users->len; i++) {
        const HeapUser *user = &g_array_index(users, HeapUser, i);
        const HeapUse *use = &user->use;
        const char *text = are_paths ? describe_path(table, user->path, !report->options->for_reading)
                                     : user->place.name ?: outside;
        TABLE_ADD_ROW(table, user, cell_text(text),
                      exact_or_not(use->allocations, use->is_estimated),
                      exact_or_not(use->bytes, use->is_estimated), cell_number(use->bytes_at_peak),
                      cell_number(use->bytes_at_exit), cell_text(user->place.file),
                      user->place.line ? cell_number(user->place.line) : cell_missing(),
                      cell_number(use->is_estimated));
    }
    return table;
}

static Cell if_counted(const ProcessHeap *heap, uint64_t number)
{
    return heap->is_counted ? exact_or_not(number, heap->use.is_estimated) : cell_missing();
}

// Returns how many were not counted.
static unsigned add_processes(Report *report, const Memory *memory)
{
    static const Column columns[] = {
        {"rank", "rank", COLUMN_ID},
        {"pid", "pid", COLUMN_ID},
        {"peak_resident_bytes", "peak resident", COLUMN_BYTES},
        {"allocations", "allocations", COLUMN_COUNT},
        {"bytes_allocated", "allocated", COLUMN_BYTES},
        {"bytes_at_peak", "at peak", COLUMN_BYTES},
        {"bytes_at_exit", "at exit", COLUMN_BYTES},
        {"program", "program", COLUMN_PATH},
    };
    Table *table = report_add_table(report, "processes", columns, G_N_ELEMENTS(columns));
    table->title = "By process";
    table->sort = "peak_resident_bytes";
    table->text_limit = MINOR_TEXT_ROWS;
    table_hide_column(table, report->profile->job_ranks ? "pid" : "rank");
    const Metric *resident = profile_metric(report->profile, METRIC_PEAK_RESIDENT);
    unsigned uncounted = 0;
    for (unsigned i = 0; i < memory->processes->len; i++) {
        const ProcessHeap *heap = &g_array_index(memory->processes, ProcessHeap, i);
        const ProfileProcess *header = &heap->process->header;
        uncounted += !heap->is_counted;
        TABLE_ADD_ROW(table, heap, header->rank < 0 ? cell_missing() : cell_number(header->rank),
                      cell_number(header->pid), cell_metric(metric_value(resident, OF_PROCESS, i)),
                      if_counted(heap, heap->use.allocations), if_counted(heap, heap->use.bytes),
                      if_counted(heap, heap->use.bytes_at_peak),
                      if_counted(heap, heap->use.bytes_at_exit), cell_text(heap->process->program));
    }
    return uncounted;
}

bool view_memory(Report *report, GError **error)
{
    const Function *within;
    if (!report_pick_any_function(report, &within, error))
        return false;
    Memory *memory =
        report_keep(report, memory_of(report->profile, within), (GDestroyNotify)memory_free);
    Table *functions = add_users(report, "memory", memory->functions, false);
    functions->text_limit = VIEW_TEXT_ROWS;
    functions->empty = "No allocation was counted.";
    if (memory->functions->len || !report->options->for_reading) {
        add_users(report, "sites", memory->sites, false)->title = "By call site";
        add_users(report, "paths", memory->paths, true)->title = "By call path";
    }
    if (memory->functions->len)
        table_note(functions,
                   "Allocations and their bytes are exact unless marked ~. The bytes at the peak "
                   "and at exit come from a sample of the blocks%s.",
                   memory->processes->len > 1 ? ", and are summed over each process's own peak"
                                              : "");
    unsigned uncounted = add_processes(report, memory);
    // The page was not asked about memory, so it warns only of figures that are incomplete.
    if (uncounted && !report->profile->narrowed &&
        !(report->options->for_page && uncounted == memory->processes->len))
        profile_notice(report->profile,
                       "Allocations were not counted in %u of %u processes. That needs the C "
                       "library's own malloc, and a program that is linked neither statically nor "
                       "with --embed.",
                       uncounted, memory->processes->len);
    return true;
}
