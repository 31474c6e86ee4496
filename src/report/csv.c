#include "report/csv.h"

#include "report/text.h"

#include <inttypes.h>

static void write_text(const char *bytes, FILE *out)
{
    g_autofree char *text = text_printable(bytes);
    // Some spreadsheets split at semicolons, and all take these first characters for a formula.
    bool quoted = strpbrk(text, ",\";");
    bool formula = strspn(text + strspn(text, " "), "=+-@") > 0;
    if (quoted)
        putc('"', out);
    if (formula)
        putc('\'', out);
    const char *rest = text;
    for (const char *quote; (quote = strchr(rest, '"')); rest = quote + 1)
        fprintf(out, "%.*s\"\"", (int)(quote - rest), rest);
    fputs(rest, out);
    if (quoted)
        putc('"', out);
}

static void write_cell(const Column *column, Cell cell, FILE *out)
{
    if (cell.missing)
        return;
    if (column_is_text(column))
        write_text(cell.text, out);
    else if (column->type == COLUMN_SECONDS)
        fprintf(out, "%" PRIu64 ".%09" PRIu64, cell.number / 1000000000, cell.number % 1000000000);
    else if (column->type == COLUMN_SECONDS_CHANGE)
        fprintf(out, "%.9f", cell.real / 1e9);
    else if (column_is_real(column))
        fprintf(out, "%.*f", column->type == COLUMN_COUNT_CHANGE ? 0 : 3, cell.real);
    else if (column->type == COLUMN_FLAG)
        fputs(cell.number ? "true" : "false", out);
    else
        fprintf(out, "%" PRIu64, cell.number);
}

static void write_header(const Table *table, FILE *out)
{
    for (unsigned i = 0; i < table->columns->len; i++) {
        fputs(i ? "," : "", out);
        write_text(table_column(table, i)->name, out);
    }
    putc('\n', out);
}

static void write_row(const Table *table, const Row *row, FILE *out)
{
    for (unsigned i = 0; i < table->columns->len; i++) {
        if (i)
            putc(',', out);
        write_cell(table_column(table, i), table_cell(table, row, i), out);
    }
    putc('\n', out);
}

bool csv_write(Report *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    const Table *table = report->tables->pdata[0];
    write_header(table, out);
    for (unsigned i = 0; i < table->rows->len; i++)
        write_row(table, table->rows->pdata[i], out);
    return true;
}
