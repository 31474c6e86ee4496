// The columns that split the time of a thread or a rank.
#include "report/columns.h"

static const struct {
    const char *name;
    const char *heading;
    size_t offset;
} parts[] = {
    {"compute_seconds", "compute", offsetof(TimeSplit, program_ns)},
    {"mpi_seconds", "MPI", offsetof(TimeSplit, mpi_ns)},
    {"io_seconds", "I/O", offsetof(TimeSplit, io_ns)},
    {"wait_seconds", "waiting", offsetof(TimeSplit, wait_ns)},
    {"outside_seconds", "outside", offsetof(TimeSplit, idle_ns)},
    {"overhead_seconds", NULL, offsetof(TimeSplit, overhead_ns)},
    {"kernel_seconds", NULL, offsetof(TimeSplit, kernel_ns)},
    {"preempted_seconds", "no CPU", offsetof(TimeSplit, preempted_ns)},
};

enum { PARTS_BEFORE_MARKS = 6 };

static Cell whole_cell(const void *time, G_GNUC_UNUSED const void *data)
{
    return cell_number(time_split_sum(time));
}

// Computing is all the time on a processor, so the kernel's is a part of it.
static Cell part_cell(const void *subject, const void *offset)
{
    TimeSplit time = *(const TimeSplit *)subject;
    time.program_ns += time.kernel_ns;
    return cell_number(G_STRUCT_MEMBER(uint64_t, &time, *(const size_t *)offset));
}

// Whether a part takes more than 1% of the time in any row.
static bool matters(const Table *table, size_t offset)
{
    for (unsigned i = 0; i < table->rows->len; i++) {
        const TimeSplit *time = ((const Row *)table->rows->pdata[i])->subject;
        if (part_cell(time, &offset).number > time_split_sum(time) / 100)
            return true;
    }
    return false;
}

void table_add_time_columns(const Report *report, Table *table)
{
    table_add_column(table, (Column){"seconds", NULL, COLUMN_SECONDS}, whole_cell, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (i == PARTS_BEFORE_MARKS)
            table_add_mark_columns(table);
        bool shown = i == 0 || matters(table, parts[i].offset);
        Column column = {parts[i].name, shown ? parts[i].heading : NULL, COLUMN_SECONDS};
        table_add_column(table, column, part_cell, &parts[i].offset);
    }
    const Work *work = report->work;
    if (work->idle_ns + work->mpi_setup_ns > work->ns / 100)
        table_note(table, "These times include what is set apart%s.",
                   work->mpi_setup_ns ? ", such as starting and ending MPI" : " as idle");
}
