#include "report/run_list.h"

#include "profile/runs.h"
#include "report/text.h"

static const Column columns[] = {
    {"run", "run", COLUMN_WHOLE},         {"program", "program", COLUMN_WHOLE},
    {"started", "started", COLUMN_WHOLE}, {"wall_seconds", "wall", COLUMN_SECONDS},
    {"processes", NULL, COLUMN_COUNT},    {"job_ranks", NULL, COLUMN_COUNT},
    {"during_build", NULL, COLUMN_FLAG},  {"note", "note", COLUMN_WHOLE},
    {"path", NULL, COLUMN_PATH},
};

static const char *note_on(const Run *run)
{
    if (!run->program)
        return "unreadable";
    if (run->during_build)
        return "build";
    return run->partial ? "partial" : NULL;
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
    for (unsigned i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        g_autofree char *name = g_path_get_basename(run->dir);
        g_autofree char *program = run->program ? g_path_get_basename(run->program) : NULL;
        g_autofree char *date = text_date(run->start_unix_ns);
        TABLE_ADD_ROW(table, run, cell_text(table_keep(table, "%s", name)),
                      cell_text(program ? table_keep(table, "%s", program) : NULL),
                      cell_text(table_keep(table, "%s", date)),
                      program ? cell_number(run->end_unix_ns - run->start_unix_ns) : cell_missing(),
                      cell_number(run->processes), cell_number(run->ranks),
                      cell_number(run->during_build), cell_text(note_on(run)), cell_text(run->dir));
    }
    return report_arrange(report, error);
}
