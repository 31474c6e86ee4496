#include "report/table.h"

#include <math.h>

enum { FEW_ROWS = 64 };

Table *table_new(const char *name, const Column *columns, size_t count)
{
    Table *table = g_new0(Table, 1);
    table->name = name;
    table->notes = g_ptr_array_new_with_free_func(g_free);
    table->rows = g_ptr_array_new_with_free_func(g_free);
    table->columns = g_array_new(FALSE, FALSE, sizeof(TableColumn));
    table->strings = g_string_chunk_new(1 << 12);
    for (size_t i = 0; i < count; i++)
        table_add_column(table, columns[i], NULL, NULL);
    return table;
}

void table_free(Table *table)
{
    g_ptr_array_unref(table->notes);
    g_ptr_array_unref(table->rows);
    g_array_unref(table->columns);
    g_string_chunk_free(table->strings);
    g_free(table);
}

static TableColumn *column_at(const Table *table, size_t column)
{
    return &g_array_index(table->columns, TableColumn, column);
}

Row *table_add_row(Table *table, const void *subject, const Cell *cells, size_t count)
{
    g_assert(count == table->columns->len ||
             (count < table->columns->len && column_at(table, count)->make));
    Row *row = g_malloc(sizeof *row + count * sizeof *cells);
    row->subject = subject;
    row->indent = 0;
    memcpy(row->cells, cells, count * sizeof *cells);
    g_ptr_array_add(table->rows, row);
    return row;
}

void table_add_column(Table *table, Column column, CellMaker *make, const void *data)
{
    TableColumn added = {.column = column, .make = make, .data = data};
    g_array_append_val(table->columns, added);
}

void table_add_mark_columns(Table *table)
{
    unsigned count = table->columns->len, first = 0;
    for (unsigned i = 0; i < count; i++)
        first = MAX(first, column_at(table, i)->marked);
    for (unsigned i = first; i < count; i++) {
        if (table_column(table, i)->type != COLUMN_CALLS)
            continue;
        const char *name = table_keep(table, "%s_at_least", table_column(table, i)->name);
        TableColumn marks = {.column = {name, NULL, COLUMN_FLAG}, .marked = i + 1};
        g_array_append_val(table->columns, marks);
    }
}

const char *table_keep(Table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return g_string_chunk_insert(table->strings, text);
}

void table_note(Table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(table->notes, g_strdup_vprintf(format, args));
    va_end(args);
}

const Column *table_column(const Table *table, unsigned column)
{
    return &column_at(table, column)->column;
}

Cell table_cell(const Table *table, const Row *row, unsigned column)
{
    const TableColumn *source = column_at(table, column);
    if (source->marked)
        return cell_number(table_cell(table, row, source->marked - 1).at_least);
    return source->make ? source->make(row->subject, source->data) : row->cells[column];
}

int table_find_column(const Table *table, const char *name)
{
    int by_first_words = -1;
    size_t length = strlen(name);
    for (unsigned i = 0; i < table->columns->len; i++) {
        const char *candidate = table_column(table, i)->name;
        if (g_ascii_strncasecmp(candidate, name, length) != 0)
            continue;
        if (candidate[length] == '\0')
            return (int)i;
        if (candidate[length] == '_' && by_first_words < 0)
            by_first_words = (int)i;
    }
    return by_first_words;
}

void table_hide_column(Table *table, const char *name)
{
    int column = table_find_column(table, name);
    g_assert(column >= 0);
    column_at(table, column)->column.heading = NULL;
}

void table_make_optional(Table *table, const char *name)
{
    int column = table_find_column(table, name);
    g_assert(column >= 0);
    column_at(table, column)->is_optional = true;
}

void table_show_column(Table *table, unsigned column)
{
    Column *shown = &column_at(table, column)->column;
    shown->heading = shown->heading ?: shown->name;
}

typedef struct {
    Cell cell;
    Row *row;
} SortKey;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static gint compare_keys(gconstpointer a, gconstpointer b, gpointer data)
{
    const Column *column = data;
    const Cell *one = &((const SortKey *)a)->cell;
    const Cell *other = &((const SortKey *)b)->cell;
    if (one->missing || other->missing)
        return COMPARE(one->missing, other->missing);
    if (column_is_text(column))
        return strcmp(one->text, other->text);
    if (column->type == COLUMN_ID || column->type == COLUMN_LINE)
        return COMPARE(one->number, other->number);
    if (column->type >= COLUMN_COUNT_CHANGE)
        return COMPARE(fabs(other->real), fabs(one->real));
    if (column_is_real(column))
        return COMPARE(other->real, one->real);
    return COMPARE(other->number, one->number);
}

// An insertion sort that looks no further back than the first `wanted` places.
static void bring_forward(SortKey *keys, unsigned count, unsigned wanted, Column *by)
{
    for (unsigned i = 1; i < count; i++) {
        SortKey key = keys[i];
        unsigned hole = i;
        for (unsigned at = MIN(i, wanted); at-- > 0 && compare_keys(&key, &keys[at], by) < 0;
             hole = at)
            keys[hole] = keys[at];
        keys[hole] = key;
    }
}

void table_sort(Table *table, unsigned column, unsigned wanted)
{
    unsigned count = table->rows->len;
    Column *by = &column_at(table, column)->column;
    g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(SortKey), count);
    for (unsigned i = 0; i < count; i++) {
        Row *row = table->rows->pdata[i];
        SortKey key = {table_cell(table, row, column), row};
        g_array_append_val(keys, key);
    }
    if (wanted > 0 && wanted <= FEW_ROWS)
        bring_forward((SortKey *)keys->data, count, wanted, by);
    else
        g_array_sort_with_data(keys, compare_keys, by);
    for (unsigned i = 0; i < count; i++)
        table->rows->pdata[i] = g_array_index(keys, SortKey, i).row;
}

void table_limit(Table *table, unsigned count)
{
    if (table->rows->len > count) {
        table->omitted += table->rows->len - count;
        g_ptr_array_set_size(table->rows, (int)count);
    }
}
