// Most of the page's tables are those that the terminal's views make.
#include "report/export/page_parts.h"
#include "report/registry.h"

// Enough for anyone to read, and few enough to mail. Each view has its costliest rows first.
enum { MOST_ROWS = 20000 };

// How the page prints a column; see templates/report/view-tables.js.
static const char *type_name(const Column *column)
{
    static const char *const names[] = {
        [COLUMN_NAME] = "name",   [COLUMN_SOURCE] = "source", [COLUMN_LINE] = "line",
        [COLUMN_ID] = "id",       [COLUMN_COUNT] = "count",   [COLUMN_CALLS] = "count",
        [COLUMN_BYTES] = "bytes", [COLUMN_SECONDS] = "time",  [COLUMN_SHARE] = "share",
        [COLUMN_REAL] = "real",   [COLUMN_FLAG] = "flag",     [COLUMN_PATH] = "path",
    };
    return column->type < G_N_ELEMENTS(names) && names[column->type] ? names[column->type] : "text";
}

static json_t *cell_data(const Column *column, Cell cell)
{
    if (column->type == COLUMN_NAME)
        return json_pack("[oo]", page_text(cell.text), page_short_name(cell.text));
    if (column->type == COLUMN_BYTES)
        return json_pack("[oo]", page_number(cell.number), page_bytes(cell.number));
    if (column_is_text(column))
        return page_text(cell.text);
    return column_is_real(column) ? json_real(cell.real) : page_number(cell.number);
}

// [indent, marks, cell...]. A text that repeats the one above it, as a file's name does on each of
// its lines, is written as true. A name or a size is a pair with the text that shows it.
static json_t *row_data(const Table *table, const Row *row, const Row *above)
{
    json_t *marks = json_object();
    json_t *data = json_pack("[i o]", row->indent, marks);
    for (unsigned i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        Cell cell = table_cell(table, row, i);
        bool repeats =
            above && column_is_text(column) && table_cell(table, above, i).text == cell.text;
        json_array_append_new(data, cell.missing || cell.blank ? json_null()
                                    : repeats                  ? json_true()
                                                               : cell_data(column, cell));
        if (!cell.missing && (cell.at_least || cell.approximate))
            json_object_set_new(marks, column->name, json_string(cell.at_least ? "≥" : "~"));
    }
    return data;
}

static json_t *table_data(Table *table)
{
    if (table->omitted > 0)
        table_note(table, "%u more rows are left out; prof-report --view has them all.",
                   table->omitted);

    json_t *columns = json_array(), *rows = json_array(), *notes = json_array();
    for (unsigned i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        json_array_append_new(columns, json_pack("{ss ss ss}", "name", column->name, "heading",
                                                 column->heading ?: "", "type", type_name(column)));
    }
    for (unsigned i = 0; i < table->rows->len; i++)
        json_array_append_new(
            rows, row_data(table, table->rows->pdata[i], i > 0 ? table->rows->pdata[i - 1] : NULL));
    for (unsigned i = 0; i < table->notes->len; i++)
        json_array_append_new(notes, page_text(table->notes->pdata[i]));
    return json_pack("{ss so ss so so so}", "name", table->name, "title", page_text(table->title),
                     "sort", table->sort ?: "", "columns", columns, "rows", rows, "notes", notes);
}

// Whether it says more than which processes or functions there were.
static bool has_figures(const Table *table)
{
    for (unsigned i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        bool is_figure = column->heading && !column_is_text(column) && column->type != COLUMN_ID;
        for (unsigned row = 0; is_figure && row < table->rows->len; row++)
            if (!table_cell(table, table->rows->pdata[row], i).missing)
                return true;
    }
    return false;
}

// NULL if the run has nothing for the view, as with loops in a build without --loops.
static json_t *view_data(const Report *page, const View *view)
{
    const ReportOptions options = {
        .limit = MOST_ROWS, .for_page = true, .no_source = page->options->no_source};
    g_autoptr(Report) report = report_new(page->analysis, &options);
    if (!report_build(report, view, NULL))
        return NULL;

    json_auto_t *tables = json_array();
    for (unsigned i = 0; i < report->tables->len; i++) {
        Table *table = report->tables->pdata[i];
        if (has_figures(table))
            json_array_append_new(tables, table_data(table));
    }
    return json_array_size(tables) > 0 ? json_pack("{ss sO}", "title", view->tab, "tables", tables)
                                       : NULL;
}

json_t *page_views(Report *report)
{
    json_t *views = json_object();
    for (const View *view = report_views; view->name; view++) {
        json_t *data = view->tab ? view_data(report, view) : NULL;
        if (data)
            json_object_set_new(views, view->name, data);
    }
    return views;
}
