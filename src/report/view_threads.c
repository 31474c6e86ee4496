// --view threads: where the time of each thread of each process went.
#include "common/error.h"
#include "report/views.h"

enum { TEXT_THREADS = 64 };

static const Column columns[] = {
    {"rank", "rank", COLUMN_ID},      {"pid", "pid", COLUMN_ID},
    {"thread", "thread", COLUMN_ID},  {"threads", NULL, COLUMN_COUNT},
    {"calls", "calls", COLUMN_CALLS}, {"hottest_function", "hottest", COLUMN_NAME},
    {"host", NULL, COLUMN_TEXT},      {"program", NULL, COLUMN_PATH},
};

static const Thread *thread_of(const TimeSplit *time)
{
    return (const Thread *)((const char *)time - offsetof(Thread, time));
}

static Cell name_cell(const void *time, G_GNUC_UNUSED const void *data)
{
    const char *name = thread_of(time)->name;
    return cell_text(*name ? name : NULL);
}

static Cell apart_cell(const void *time, const void *work)
{
    return cell_number(((const Work *)work)->by_thread[thread_of(time)->index].apart_ns);
}

bool view_threads(Report *report, GError **error)
{
    if (report->options->function)
        return error_set(
            error,
            "the threads view is of whole threads; for a function in one of them, use --thread N");
    const Profile *profile = report->profile;
    Table *table = report_add_table(report, "threads", columns, G_N_ELEMENTS(columns));
    table->sort = "rank";
    table->text_limit = TEXT_THREADS;
    table->empty = "No thread was recorded.";
    bool some_shared = false, names_differ = false;
    for (unsigned i = 0; i < profile->threads->len; i++) {
        const Thread *thread = profile->threads->pdata[i];
        const Process *process = thread->process;
        const Function *hottest = report->work->by_thread[i].hottest;
        names_differ |=
            !g_str_equal(thread->name, ((const Thread *)profile->threads->pdata[0])->name);
        some_shared |= thread->header.threads > 1;
        TABLE_ADD_ROW(table, &thread->time,
                      process->header.rank < 0 ? cell_missing() : cell_number(process->header.rank),
                      cell_number(process->header.pid), cell_number(thread->header.number),
                      cell_number(thread->header.threads),
                      profile->narrowed ? cell_missing()
                                        : cell_calls(thread->calls, thread->calls_at_least),
                      cell_text(hottest ? hottest->name : NULL), cell_text(process->host),
                      cell_text(process->program));
    }
    table_add_time_columns(report, table);
    table_add_column(table, (Column){"name", names_differ ? "name" : NULL, COLUMN_WHOLE}, name_cell,
                     NULL);
    table_add_column(table, (Column){"apart_seconds", NULL, COLUMN_SECONDS}, apart_cell,
                     report->work);
    static const char *const optional[] = {"calls", "outside_seconds", "preempted_seconds",
                                           "io_seconds"};
    for (size_t i = 0; i < G_N_ELEMENTS(optional); i++)
        table_make_optional(table, optional[i]);
    if (profile->job_ranks)
        table_make_optional(table, "pid");
    else
        table_hide_column(table, "rank");
    if (profile->processes->len == profile->ranks)
        table_hide_column(table, "pid");
    if (some_shared)
        table_note(table, "Threads that started after another had ended are counted in its row.");
    return true;
}
