#include "report/markdown.h"

#include "report/cell_text.h"
#include "report/summary.h"
#include "report/text.h"

// Users' text must not become markup, a link, or a mention of a person or an issue.
static void write_spaced(const char *bytes, const char *space, FILE *out)
{
    g_autofree char *text = text_printable(bytes);
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*_[]<>|&#~!$", *at))
            putc('\\', out);
        if (*at == ' ')
            fputs(space, out);
        else
            putc(*at, out);
        if (*at == '@' || *at == '#' || g_str_has_prefix(at, "://") || g_str_has_prefix(at, "www."))
            fputs("<!-- -->", out);
    }
}

static void write_escaped(const char *bytes, FILE *out)
{
    write_spaced(bytes, " ", out);
}

// In a fixed pitch, and with all its spaces.
static void write_code(const char *bytes, FILE *out)
{
    fputs("<code>", out);
    write_spaced(bytes, "&nbsp;", out);
    fputs("</code>", out);
}

static void write_paragraph(const char *before, const char *text, FILE *out)
{
    fputs(before, out);
    write_escaped(text, out);
    fputs("\n\n", out);
}

static void write_findings(Report *report, FILE *out)
{
    const Findings *findings = report_findings(report);
    unsigned count = MIN(findings->list->len, report->listed_findings);
    if (findings->verdict)
        write_paragraph("", findings->verdict, out);
    for (unsigned i = 0; i < count; i++) {
        const Finding *finding = &g_array_index(findings->list, Finding, i);
        g_autofree char *headline = summary_of_finding(finding);
        g_autofree char *text = g_strdup_printf("%s %s See: %s%s", headline, finding->remedy,
                                                finding->command, report->options->same_runs ?: "");
        fprintf(out, "%u. ", i + 1);
        write_paragraph("", text, out);
    }
    if (count < findings->list->len)
        fprintf(out, "... and %u more.\n\n", findings->list->len - count);
}

static bool is_shown(const Table *table, unsigned column)
{
    return table_column(table, column)->heading && !column_is_line_of_source(table, column);
}

// Whether a column's spaces matter, as those of a chart or of source text do.
static bool is_laid_out(const Table *table, unsigned column)
{
    for (unsigned i = 0; column_is_text(table_column(table, column)) && i < table->rows->len; i++)
        if (strstr(table_cell(table, table->rows->pdata[i], column).text ?: "", "  "))
            return true;
    return false;
}

static void write_headings(const Table *table, FILE *out)
{
    for (unsigned i = 0; i < table->columns->len; i++) {
        if (!is_shown(table, i))
            continue;
        fputs("| ", out);
        write_escaped(table_column(table, i)->heading, out);
        putc(' ', out);
    }
    fputs("|\n", out);
    for (unsigned i = 0; i < table->columns->len; i++)
        if (is_shown(table, i))
            fputs(column_is_text(table_column(table, i)) ? "|---" : "|--:", out);
    fputs("|\n", out);
}

// These three return the marks that they used.
static unsigned write_number(const Table *table, const Row *row, unsigned column, FILE *out)
{
    g_autofree char *text =
        cell_number_text(table_column(table, column), table_cell(table, row, column));
    unsigned marks = cell_marks(table, row, column);
    write_escaped(text, out);
    write_escaped(marks & MARK_ALSO_INLINED ? "*" : "", out);
    return marks;
}

static unsigned write_row(const Table *table, const Row *row, const bool *laid_out, unsigned width,
                          FILE *out)
{
    unsigned marks = 0, indent = row->indent;
    for (unsigned i = 0; i < table->columns->len; i++) {
        if (!is_shown(table, i))
            continue;
        fputs("| ", out);
        if (column_is_text(table_column(table, i))) {
            for (; indent > 0; indent--)
                fputs("&ensp;", out);
            g_autofree char *text = cell_fitted_text(
                table, row, i, table_cell(table, row, i).wraps ? G_MAXUINT : width);
            (laid_out[i] ? write_code : write_escaped)(text, out);
        } else {
            marks |= write_number(table, row, i, out);
        }
        putc(' ', out);
    }
    fputs("|\n", out);
    return marks;
}

static unsigned write_table(const Table *table, unsigned width, FILE *out)
{
    unsigned marks = 0;
    if (table->title)
        write_paragraph("", table->title, out);
    if (table->rows->len == 0) {
        write_paragraph("", table->empty ?: "None.", out);
    } else {
        g_autofree bool *laid_out = g_new(bool, table->columns->len);
        for (unsigned i = 0; i < table->columns->len; i++)
            laid_out[i] = is_shown(table, i) && is_laid_out(table, i);
        write_headings(table, out);
        for (unsigned i = 0; i < table->rows->len; i++)
            marks |= write_row(table, table->rows->pdata[i], laid_out, width, out);
        putc('\n', out);
    }
    if (table->omitted)
        fprintf(out, "... and %u more.\n\n", table->omitted);
    for (unsigned i = 0; i < table->notes->len; i++)
        write_paragraph("", table->notes->pdata[i], out);
    return marks;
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
    if (report->listed_findings)
        write_findings(report, out);
    unsigned marks = 0;
    for (unsigned i = 0; i < report->tables->len; i++)
        marks |= write_table(report->tables->pdata[i], report->options->width, out);
    g_autoptr(GPtrArray) footnotes = marks_footnotes(marks, report->tables);
    for (unsigned i = 0; i < footnotes->len; i++)
        write_paragraph("", footnotes->pdata[i], out);
    g_autoptr(GPtrArray) notices = report_notices(report);
    for (unsigned i = 0; i < notices->len; i++)
        write_paragraph("> ", ((const Notice *)notices->pdata[i])->text, out);
    return true;
}
