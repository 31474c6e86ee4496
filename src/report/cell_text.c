#include "report/cell_text.h"

#include "report/text.h"

#include <inttypes.h>
#include <math.h>

static char *format_change(ColumnType type, double change)
{
    if (type == COLUMN_SECONDS_CHANGE) {
        g_autofree char *duration = text_duration(change);
        return g_strconcat(change >= 0.5 ? "+" : "", duration, NULL);
    }
    if (change == 0)
        return g_strdup("0");
    if (type == COLUMN_PERCENT_CHANGE && change >= 900)
        return g_strdup_printf("%.0fx", change / 100 + 1);
    return g_strdup_printf("%+.*f%s", type == COLUMN_PERCENT_CHANGE && fabs(change) < 100, change,
                           type == COLUMN_PERCENT_CHANGE ? "%" : "");
}

static char *format_value(ColumnType type, Cell cell)
{
    switch (type) {
    case COLUMN_BYTES:
        return text_bytes(cell.number);
    case COLUMN_SECONDS:
        return text_duration((double)cell.number);
    case COLUMN_SHARE:
        return g_strdup_printf("%.1f%%", cell.real);
    case COLUMN_REAL:
        return g_strdup_printf("%.*f", fabs(cell.real) < 100 ? 2 : 0, cell.real);
    case COLUMN_FLAG:
        return g_strdup(cell.number ? "yes" : "no");
    case COLUMN_COUNT_CHANGE:
    case COLUMN_SECONDS_CHANGE:
    case COLUMN_PERCENT_CHANGE:
        return format_change(type, cell.real);
    default:
        return g_strdup_printf("%" PRIu64, cell.number);
    }
}

char *cell_number_text(const Column *column, Cell cell)
{
    if (cell.missing || cell.blank)
        return g_strdup(cell.blank ? "" : "-");
    char *value = format_value(column->type, cell);
    if (!cell.at_least && !cell.approximate)
        return value;
    char *marked = g_strconcat(cell.at_least ? ">=" : "~", value, NULL);
    g_free(value);
    return marked;
}

bool column_is_line_of_source(const Table *table, unsigned column)
{
    return column > 0 && column < table->columns->len &&
           table_column(table, column)->type == COLUMN_LINE &&
           table_column(table, column - 1)->type == COLUMN_SOURCE;
}

// Only the first rows are compared, which keeps a long table quick.
static char *fit_name(const Table *table, unsigned column, const char *name, unsigned width)
{
    enum { ROWS_COMPARED = 100 };
    const char *others[ROWS_COMPARED];
    size_t count = 0;
    for (unsigned i = 0; strlen(name) > width && i < MIN(table->rows->len, ROWS_COMPARED); i++) {
        Cell other = table_cell(table, table->rows->pdata[i], column);
        if (!other.missing)
            others[count++] = other.text;
    }
    return text_fit_name_among(name, others, count, width);
}

char *cell_fitted_text(const Table *table, const Row *row, unsigned column, unsigned width)
{
    Cell cell = table_cell(table, row, column);
    ColumnType type = table_column(table, column)->type;
    if (cell.missing)
        return text_fit(cell.text ?: "", width);
    if (type == COLUMN_NAME)
        return fit_name(table, column, cell.text, width);
    if (type == COLUMN_TEXT || type == COLUMN_WHOLE)
        return text_fit(cell.text, width);
    if (!column_is_line_of_source(table, column + 1))
        return text_fit_path(cell.text, width);
    Cell line = table_cell(table, row, column + 1);
    g_autofree char *file = g_path_get_basename(cell.text);
    g_autofree char *place = g_strdup_printf("%s:%" PRIu64, file, line.number);
    return text_fit_path(line.missing ? file : place, width);
}

static bool is_first_shown_count(const Table *table, unsigned column)
{
    for (unsigned i = 0; i <= column; i++)
        if (table_column(table, i)->type == COLUMN_CALLS && table_column(table, i)->heading)
            return i == column;
    return false;
}

unsigned cell_marks(const Table *table, const Row *row, unsigned column)
{
    Cell cell = table_cell(table, row, column);
    unsigned marks = cell.at_least ? MARK_AT_LEAST : 0;
    if (cell.approximate)
        marks |= table_column(table, column)->type == COLUMN_CALLS ? MARK_ESTIMATED_COUNT
                                                                   : MARK_ROUGH_TIME;
    if (table->also_inlined && is_first_shown_count(table, column) &&
        table->also_inlined(row->subject))
        marks |= MARK_ALSO_INLINED;
    return marks;
}

// A view that gives "~" a meaning of its own says so in a note.
static bool explains_estimates(const Table *table)
{
    for (unsigned i = 0; i < table->notes->len; i++)
        if (strchr(table->notes->pdata[i], '~'))
            return true;
    return false;
}

GPtrArray *marks_footnotes(unsigned marks, const GPtrArray *tables)
{
    static const struct {
        unsigned mark;
        const char *text;
    } footnotes[] = {
        {MARK_ALSO_INLINED, "* Also inlined: those calls are not counted."},
        {MARK_AT_LEAST, ">= A lower bound: some calls were not counted."},
        {MARK_ROUGH_TIME, "~ A rough time, from few samples. A longer run gives more."},
        {MARK_ESTIMATED_COUNT,
         "~ An estimated count: the function's calls, divided among its callers."},
    };
    for (unsigned i = 0; i < tables->len; i++)
        if (explains_estimates(tables->pdata[i]))
            marks &= ~(MARK_ROUGH_TIME | MARK_ESTIMATED_COUNT);
    GPtrArray *texts = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(footnotes); i++)
        if (marks & footnotes[i].mark)
            g_ptr_array_add(texts, (char *)footnotes[i].text);
    return texts;
}
