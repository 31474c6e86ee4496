// --view io: what the run did to each file.
#include "common/error.h"
#include "profile/files.h"
#include "report/views.h"

static const Column columns[] = {
    {"file", "file", COLUMN_PATH},
    {"calls", "calls", COLUMN_COUNT},
    {"seconds", "time", COLUMN_SECONDS},
    {"bytes_read", "read", COLUMN_BYTES},
    {"bytes_written", "written", COLUMN_BYTES},
    {"percent", "time%", COLUMN_SHARE},
    {"read_calls", NULL, COLUMN_COUNT},
    {"read_seconds", NULL, COLUMN_SECONDS},
    {"write_calls", NULL, COLUMN_COUNT},
    {"write_seconds", NULL, COLUMN_SECONDS},
    {"processes", NULL, COLUMN_COUNT},
};

static void add_file(Table *table, const FileUse *file, const Work *work)
{
    Cell share =
        work->profile->one_thread ? cell_missing() : cell_share(file_use_ns(file), work->ns);
    const ProfileFile *totals = &file->totals;
    bool is_others = totals->flags & FILE_OTHERS;
    TABLE_ADD_ROW(table, file, cell_text(file->name), cell_number(file_use_calls(file)),
                  cell_number(file_use_ns(file)), cell_number(totals->bytes_read),
                  cell_number(totals->bytes_written), share, cell_number(totals->calls[FILE_READ]),
                  cell_number(totals->ns[FILE_READ]), cell_number(totals->calls[FILE_WRITE]),
                  cell_number(totals->ns[FILE_WRITE]),
                  is_others ? cell_missing() : cell_number(file->processes));
    if (is_others)
        table_note(table,
                   "There were too many files to list, so those that took the least time are "
                   "summed as %s. That may include earlier use of a listed file.",
                   file->name);
}

bool view_io(Report *report, GError **error)
{
    const ReportOptions *options = report->options;
    if (options->function)
        return error_set(error,
                         "files are not recorded by function; --view tree --function %s "
                         "shows its I/O calls",
                         options->function);
    GPtrArray *files =
        report_keep(report, profile_read_files(report->profile), (GDestroyNotify)g_ptr_array_unref);
    Table *table = report_add_table(report, "files", columns, G_N_ELEMENTS(columns));
    table->sort = "seconds";
    table->text_limit = VIEW_TEXT_ROWS;
    table->empty = "No file was read or written.";
    for (unsigned i = 0; i < files->len; i++)
        add_file(table, files->pdata[i], report->work);
    return true;
}
