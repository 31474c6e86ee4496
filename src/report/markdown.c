#include "report/markdown.h"

#include "report/cell_text.h"
#include "report/summary.h"
#include "report/text.h"

// Users' text must not become markup, a link, or a mention of a person or an issue.
static void write_escaped(const char *bytes, FILE *out)
{
    g_autofree char *text = text_printable(bytes);
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*_[]<>|&#~!$", *at))
            putc('\\', out);
        putc(*at, out);
        if (*at == '@' || *at == '#' || g_str_has_prefix(at, "://"))
            fputs("<!-- -->", out);
    }
}

static void write_paragraph(const char *before, const char *text, FILE *out)
{
    fputs(before, out);
    write_escaped(text, out);
    fputs("\n\n", out);
}

static bool is_shown(const Table *table, unsigned column)
{
    return table_column(table, column)->heading && !column_is_line_of_source(table, column);
}

static void write_row(const Table *table, const Row *row, unsigned width, FILE *out)
{
    bool indented = false;
    for (unsigned i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        if (!is_shown(table, i))
            continue;
        g_autofree char *text = !row ? g_strdup(column->heading)
                                : column_is_text(column)
                                    ? cell_fitted_text(table, row, i, width)
                                    : cell_number_text(column, table_cell(table, row, i));
        fputs("| ", out);
        for (unsigned level = 0; row && !indented && column_is_text(column) && level < row->indent;
             level++)
            fputs("&ensp;", out);
        indented |= column_is_text(column);
        write_escaped(text, out);
        putc(' ', out);
    }
    fputs("|\n", out);
}

static void write_table(const Table *table, unsigned width, FILE *out)
{
    if (table->title)
        write_paragraph("", table->title, out);
    if (table->rows->len == 0) {
        write_paragraph("", table->empty ?: "None.", out);
    } else {
        write_row(table, NULL, width, out);
        for (unsigned i = 0; i < table->columns->len; i++)
            if (is_shown(table, i))
                fputs(column_is_text(table_column(table, i)) ? "|---" : "|--:", out);
        fputs("|\n", out);
        for (unsigned i = 0; i < table->rows->len; i++)
            write_row(table, table->rows->pdata[i], width, out);
        putc('\n', out);
    }
    if (table->omitted)
        fprintf(out, "... and %u more.\n\n", table->omitted);
    for (unsigned i = 0; i < table->notes->len; i++)
        write_paragraph("", table->notes->pdata[i], out);
}

bool markdown_write(Report *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    if (report->verdict) {
        write_paragraph("### ", report->verdict->pdata[0], out);
        for (unsigned i = 1; i < report->verdict->len; i++) {
            fputs("- ", out);
            write_escaped(report->verdict->pdata[i], out);
            fputs(i + 1 < report->verdict->len ? "\n" : "\n\n", out);
        }
    }
    g_autoptr(GPtrArray) lines = report->work ? summary_lines(report->analysis) : g_ptr_array_new();
    for (unsigned i = 0; i < lines->len; i++)
        write_paragraph("", lines->pdata[i], out);
    for (unsigned i = 0; i < report->tables->len; i++)
        write_table(report->tables->pdata[i], report->options->width, out);
    g_autoptr(GPtrArray) notices = report_notices(report);
    for (unsigned i = 0; i < notices->len; i++)
        write_paragraph("> ", ((const Notice *)notices->pdata[i])->text, out);
    return true;
}
