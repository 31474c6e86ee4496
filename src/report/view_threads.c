// --view threads: where the time of each thread of each process went.
#include "common/error.h"
#include "report/views.h"

enum { TEXT_THREADS = 64 };

static const struct column columns[] = {
    {"rank", "rank", COLUMN_ID},      {"pid", "pid", COLUMN_ID},
    {"thread", "thread", COLUMN_ID},  {"threads", NULL, COLUMN_COUNT},
    {"calls", "calls", COLUMN_CALLS}, {"hottest_function", "hottest", COLUMN_NAME},
    {"host", NULL, COLUMN_TEXT},      {"program", NULL, COLUMN_PATH},
};

static struct cell whole_cell(const void *subject, const void *offset)
{
    return cell_number(time_split_sum(G_STRUCT_MEMBER_P(subject, GPOINTER_TO_SIZE(offset))));
}

static struct cell part_cell(const void *subject, const void *offset)
{
    return cell_number(G_STRUCT_MEMBER(uint64_t, subject, GPOINTER_TO_SIZE(offset)));
}

void table_add_time_split(struct table *table, const struct profile *profile, size_t offset)
{
    static const struct {
        const char *name;
        const char *heading;
        size_t offset;
    } parts[] = {
        {"compute_seconds", "compute", offsetof(struct time_split, compute_ns)},
        {"mpi_seconds", "MPI", offsetof(struct time_split, mpi_ns)},
        {"io_seconds", "I/O", offsetof(struct time_split, io_ns)},
        {"wait_seconds", "waiting", offsetof(struct time_split, wait_ns)},
        {"outside_seconds", "outside", offsetof(struct time_split, outside_ns)},
        {"overhead_seconds", NULL, offsetof(struct time_split, overhead_ns)},
    };
    table_add_column(table, (struct column){"seconds", NULL, COLUMN_SECONDS}, whole_cell,
                     GSIZE_TO_POINTER(offset));
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        uint64_t ns = G_STRUCT_MEMBER(uint64_t, &profile->time, parts[i].offset);
        bool occurs = i == 0 || ns > profile->root->cost.total_ns / 1000;
        struct column column = {parts[i].name, occurs ? parts[i].heading : NULL, COLUMN_SECONDS};
        table_add_column(table, column, part_cell, GSIZE_TO_POINTER(offset + parts[i].offset));
    }
}

bool view_threads(struct report *report, GError **error)
{
    if (report->options->function)
        return error_set(
            error,
            "the threads view is of whole threads; for a function in one of them, use --thread N");
    const struct profile *profile = report->profile;
    struct table *table = report_add_table(report, "threads", columns, G_N_ELEMENTS(columns));
    table->sort = "rank";
    table->text_limit = TEXT_THREADS;
    table->empty = "No thread called an instrumented function.";
    bool some_shared = false;
    for (unsigned i = 0; i < profile->threads->len; i++) {
        const struct thread *thread = profile->threads->pdata[i];
        const struct process *process = thread->process;
        some_shared |= thread->header.threads > 1;
        TABLE_ADD_ROW(table, thread,
                      process->header.rank < 0 ? cell_missing() : cell_number(process->header.rank),
                      cell_number(process->header.pid), cell_number(thread->header.number),
                      cell_number(thread->header.threads),
                      cell_calls(thread->calls, thread->calls_at_least),
                      cell_text(thread->hottest ? thread->hottest->name : NULL),
                      cell_text(process->host), cell_text(process->program));
    }
    table_add_time_split(table, profile, offsetof(struct thread, time));
    if (!profile->job_ranks)
        table_hide_column(table, "rank");
    if (profile->processes->len == profile->ranks)
        table_hide_column(table, "pid");
    if (some_shared)
        table_note(table, "Threads that started after another had ended are counted in its row.");
    return true;
}
