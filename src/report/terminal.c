#include "report/terminal.h"

#include "report/cell_text.h"
#include "report/summary.h"
#include "report/terminal_table.h"
#include "report/text.h"

// The length of the first word. A number stays with its unit, or whatever follows it.
static size_t word_length(const char *text)
{
    size_t length = strcspn(text, " ");
    while (length && text[length] && strchr("0123456789%", text[length - 1]))
        length += 1 + strcspn(text + length + 1, " ");
    return length;
}

// Breaks lines between words. A word longer than a line, such as a path, stays whole.
static void write_hanging(const ReportOptions *options, const char *style, const char *bytes,
                          const char *line_break, FILE *out)
{
    g_autofree char *text = text_printable(bytes);
    g_autoptr(GString) wrapped = g_string_new(NULL);
    size_t used = 0;
    for (const char *at = text; *at; at += *at == ' ') {
        g_autofree char *word = g_strndup(at, word_length(at));
        if (at != text) {
            bool fits = used + 1 + text_width(word) <= options->width;
            g_string_append(wrapped, fits ? " " : line_break);
            used = fits ? used + 1 : strlen(line_break) - 1;
        }
        g_string_append(wrapped, word);
        used += text_width(word);
        at += strlen(word);
    }
    terminal_put(options, style, wrapped->str, out);
    putc('\n', out);
}

static void write_paragraph(const ReportOptions *options, const char *style, const char *bytes,
                            FILE *out)
{
    write_hanging(options, style, bytes, "\n  ", out);
}

static void write_finding(const ReportOptions *options, unsigned number, const Finding *finding,
                          FILE *out)
{
    g_autofree char *headline = summary_of_finding(finding);
    g_autofree char *head = g_strdup_printf("%u. %s", number, headline);
    g_autofree char *remedy = g_strconcat("   ", finding->remedy, NULL);
    g_autofree char *command = text_printable(finding->command);
    write_hanging(options, STYLE_BOLD, head, "\n   ", out);
    write_hanging(options, NULL, remedy, "\n   ", out);
    fprintf(out, "   See: %s%s\n", command, options->same_runs ?: "");
}

static void write_findings(Report *report, FILE *out)
{
    const Findings *findings = report_findings(report);
    guint count = MIN(findings->list->len, report->listed_findings);
    putc('\n', out);
    if (findings->verdict)
        write_paragraph(report->options, NULL, findings->verdict, out);
    for (guint i = 0; i < count; i++)
        write_finding(report->options, i + 1, &g_array_index(findings->list, Finding, i), out);
    if (count < findings->list->len)
        fprintf(out, "... and %u more: prof-report --view findings%s\n",
                findings->list->len - count, report->options->same_runs ?: "");
}

static unsigned write_section(const Table *table, const ReportOptions *options, FILE *out)
{
    unsigned marks = 0;
    if (table->title)
        write_paragraph(options, NULL, table->title, out);
    if (table->rows->len == 0 && table->empty)
        write_paragraph(options, NULL, table->empty, out);
    else
        marks = terminal_write_table(table, options, out);
    if (table->omitted) {
        g_autofree char *more =
            g_strdup_printf("... and %u more; --limit 0 shows all.", table->omitted);
        write_paragraph(options, STYLE_FAINT, more, out);
    }
    for (unsigned i = 0; i < table->notes->len; i++)
        write_paragraph(options, NULL, table->notes->pdata[i], out);
    return marks;
}

static void explain_marks(const Report *report, unsigned marks, FILE *out)
{
    g_autoptr(GPtrArray) footnotes = marks_footnotes(marks, report->tables);
    if (footnotes->len)
        putc('\n', out);
    for (unsigned i = 0; i < footnotes->len; i++)
        write_paragraph(report->options, STYLE_FAINT, footnotes->pdata[i], out);
}

bool terminal_write(Report *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    const ReportOptions *options = report->options;
    const Profile *profile = report->profile;
    if (profile) {
        g_autoptr(GPtrArray) lines = summary_lines(report->analysis);
        for (unsigned i = 0; i < lines->len; i++)
            write_paragraph(options, i ? NULL : STYLE_BOLD, lines->pdata[i], out);
    }
    if (report->listed_findings)
        write_findings(report, out);
    unsigned marks = 0;
    for (unsigned i = 0; i < report->tables->len; i++) {
        if (profile || i > 0)
            putc('\n', out);
        marks |= write_section(report->tables->pdata[i], options, out);
    }
    explain_marks(report, marks, out);
    g_autoptr(GPtrArray) notices = report_notices(report);
    for (unsigned i = 0; i < notices->len; i++) {
        if (i == 0)
            putc('\n', out);
        const Notice *notice = notices->pdata[i];
        write_paragraph(options, notice->kind == NOTICE_ADVICE ? NULL : STYLE_WARNING, notice->text,
                        out);
    }
    return true;
}
