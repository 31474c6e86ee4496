// The columns that split the time of a thread or a rank.
#include "report/views.h"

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

static struct cell whole_cell(const void *time, G_GNUC_UNUSED const void *data)
{
    return cell_number(time_split_sum(time));
}

static struct cell part_cell(const void *time, const void *offset)
{
    return cell_number(G_STRUCT_MEMBER(uint64_t, time, *(const size_t *)offset));
}

// Whether a part takes more than 1% of the time in any row.
static bool matters(const struct table *table, size_t offset)
{
    for (unsigned i = 0; i < table->rows->len; i++) {
        const struct time_split *time = ((const struct row *)table->rows->pdata[i])->subject;
        if (part_cell(time, &offset).number > time_split_sum(time) / 100)
            return true;
    }
    return false;
}

void table_add_time_columns(struct table *table)
{
    table_add_column(table, (struct column){"seconds", NULL, COLUMN_SECONDS}, whole_cell, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        bool shown = i == 0 || matters(table, parts[i].offset);
        struct column column = {parts[i].name, shown ? parts[i].heading : NULL, COLUMN_SECONDS};
        table_add_column(table, column, part_cell, &parts[i].offset);
    }
}
