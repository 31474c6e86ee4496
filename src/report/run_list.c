#include "report/run_list.h"

#include "profile/live.h"
#include "profile/run_details.h"
#include "profile/runs.h"
#include "report/text.h"

#include <sys/wait.h>

static const Column columns[] = {
    {"run", "run", COLUMN_WHOLE},        {"program", "program", COLUMN_TEXT},
    {"started", NULL, COLUMN_WHOLE},     {"wall_seconds", "wall", COLUMN_SECONDS},
    {"processes", NULL, COLUMN_COUNT},   {"job_ranks", NULL, COLUMN_COUNT},
    {"during_build", NULL, COLUMN_FLAG}, {"note", NULL, COLUMN_WHOLE},
    {"path", NULL, COLUMN_PATH},         {"label", "label", COLUMN_TEXT},
    {"ranks", "ranks", COLUMN_COUNT},    {"threads", "threads", COLUMN_COUNT},
    {"ending", "ending", COLUMN_WHOLE},  {"repeats", NULL, COLUMN_COUNT},
};

enum { WIDTH_FOR_DATES = 100 };

static const char *note_on(const Run *run)
{
    if (!run->program)
        return "unreadable";
    if (run->during_build)
        return "build";
    return run->partial ? "partial" : NULL;
}

static const char *ending_of(const Report *report, Table *table, const Run *run,
                             const RunDetails *details)
{
    if (details->repeats == 0)
        return "unreadable";
    const char *where = run->during_build && report->options->for_reading ? ", in a build" : "";
    if ((details->worst.ending == ENDING_PARTIAL || run->partial) &&
        live_run_life(run->dir) == LIFE_RUNNING)
        return table_keep(table, "running%s", where);
    if (WIFEXITED(details->status) && details->status)
        return table_keep(table, "exit %d%s", WEXITSTATUS(details->status), where);
    if (WIFSIGNALED(details->status))
        return table_keep(table, "signal %d%s", WTERMSIG(details->status), where);
    if (details->worst.ending == ENDING_SIGNAL)
        return table_keep(table, "signal %u%s", details->worst.signal, where);
    return table_keep(table, "%s%s", details->worst.ending == ENDING_PARTIAL ? "partial" : "exit",
                      where);
}

bool run_list_build(Report *report, const char *dir, GError **error)
{
    GPtrArray *runs = runs_list(dir, error);
    if (!runs)
        return false;
    report_keep(report, runs, (GDestroyNotify)g_ptr_array_unref);
    report->view = "runs";
    Table *table = report_add_table(report, "runs", columns, G_N_ELEMENTS(columns));
    table->empty = "There are no runs.";
    unsigned limit = report_limit(report, table) ?: runs->len;
    table->omitted = runs->len - MIN(runs->len, limit);
    bool labelled = false;
    for (unsigned i = 0; i < MIN(runs->len, limit); i++) {
        const Run *run = runs->pdata[i];
        RunDetails details = run_read_details(run->dir);
        const char *label = run->label;
        labelled |= label != NULL;
        g_autofree char *name = g_path_get_basename(run->dir);
        g_autofree char *program = run->program ? g_path_get_basename(run->program) : NULL;
        g_autofree char *date = text_date(run->start_unix_ns);
        TABLE_ADD_ROW(
            table, run, cell_text(table_keep(table, "%s", name)),
            cell_text(program ? table_keep(table, "%s", program) : NULL),
            cell_text(table_keep(table, "%s", date)),
            details.repeats ? cell_number(details.wall_ns) : cell_missing(),
            cell_number(run->processes), cell_number(run->ranks), cell_number(run->during_build),
            cell_text(note_on(run)), cell_text(run->dir), cell_text(label),
            cell_number(MAX(run->ranks, 1)), cell_calls(details.threads, !details.is_whole),
            cell_text(ending_of(report, table, run, &details)), cell_number(details.repeats));
    }
    if (!labelled)
        table_hide_column(table, "label");
    if (report->options->width >= WIDTH_FOR_DATES)
        table_show_column(table, table_find_column(table, "started"));
    return report_arrange(report, error);
}
