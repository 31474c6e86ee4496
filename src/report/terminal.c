#include "report/terminal.h"

#include "report/text.h"

#include <inttypes.h>

void terminal_put(const ReportOptions *options, const char *style, const char *text, FILE *out)
{
    if (options->colour && style)
        fprintf(out, "\033[%sm%s\033[m", style, text);
    else
        fputs(text, out);
}

// The length of the first word. A number stays with its unit, or whatever follows it.
static size_t word_length(const char *text)
{
    size_t length = strcspn(text, " ");
    while (length && text[length] && strchr("0123456789%", text[length - 1]))
        length += 1 + strcspn(text + length + 1, " ");
    return length;
}

// Breaks lines between words. A word longer than a line, such as a path, stays whole.
static void write_paragraph(const ReportOptions *options, const char *style, const char *bytes,
                            FILE *out)
{
    g_autofree char *text = text_printable(bytes);
    g_autoptr(GString) wrapped = g_string_new(NULL);
    size_t used = 0;
    for (const char *at = text; *at; at += *at == ' ') {
        g_autofree char *word = g_strndup(at, word_length(at));
        if (at != text) {
            bool fits = used + 1 + text_width(word) <= options->width;
            g_string_append(wrapped, fits ? " " : "\n  ");
            used = fits ? used + 1 : 2;
        }
        g_string_append(wrapped, word);
        used += text_width(word);
        at += strlen(word);
    }
    terminal_put(options, style, wrapped->str, out);
    putc('\n', out);
}

static void append_count(GString *line, uint64_t count, const char *plural)
{
    g_string_append_printf(line, ", %" PRIu64 " %s", count, plural);
}

static char *describe_run(const Profile *profile)
{
    g_autofree char *program = g_path_get_basename(profile->program);
    g_autofree char *wall = text_duration((double)profile->wall_ns);
    g_autofree char *date = text_date(profile->start_unix_ns);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s: %s wall time", program, wall);
    if (profile->job_ranks > profile->ranks)
        g_string_append_printf(line, ", %u of %u ranks", profile->ranks, profile->job_ranks);
    else if (profile->job_ranks > 1)
        append_count(line, profile->ranks, "ranks");
    if (profile->processes->len > profile->ranks)
        append_count(line, profile->processes->len, "processes");
    if (profile_thread_count(profile) > profile->processes->len)
        append_count(line, profile_thread_count(profile), "threads");
    if (profile->flags & PROCESS_LIGHT)
        g_string_append(line, ", light mode");
    g_string_append_printf(line, ", run %s", date);
    return g_string_free(line, FALSE);
}

static char *describe_time(const Profile *profile)
{
    const struct {
        const char *name;
        uint64_t ns;
    } parts[] = {
        {"compute", profile->time.program_ns},
        {"MPI", profile->time.mpi_ns},
        {"I/O", profile->time.io_ns},
        {"waiting", profile->time.wait_ns},
        {"outside functions", profile->time.idle_ns},
    };
    uint64_t whole_ns = profile->root->cost.total_ns;
    g_autofree char *whole = text_duration((double)whole_ns);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s", whole,
                    profile->threads->len <= 1                ? "measured"
                    : profile->threads->len == profile->ranks ? "over all ranks"
                                                              : "over all threads");
    const char *separator = ":";
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        double percent = cell_share(parts[i].ns, whole_ns).real;
        if (percent >= 0.5) {
            g_string_append_printf(line, "%s %.1f%% %s", separator, percent, parts[i].name);
            separator = ",";
        }
    }
    if (profile_overhead_percent(profile) >= 0.05)
        g_string_append_printf(line, "; %.1f%% in the profiler", profile_overhead_percent(profile));
    return g_string_free(line, FALSE);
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

static void explain_marks(unsigned marks, const ReportOptions *options, FILE *out)
{
    static const struct {
        unsigned mark;
        const char *text;
    } footnotes[] = {
        {MARK_ALSO_INLINED,
         "* Also inlined: those calls are not counted, and their time is the caller's."},
        {MARK_AT_LEAST, ">= A lower bound: light mode or PAPI left some calls uncounted."},
        {MARK_APPROXIMATE, "~ A rough estimate from samples."},
    };
    if (marks)
        putc('\n', out);
    for (size_t i = 0; i < G_N_ELEMENTS(footnotes); i++)
        if (marks & footnotes[i].mark)
            write_paragraph(options, STYLE_FAINT, footnotes[i].text, out);
}

bool terminal_write(Report *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    const ReportOptions *options = report->options;
    const Profile *profile = report->profile;
    if (profile) {
        g_autofree char *run = describe_run(profile);
        g_autofree char *time = describe_time(profile);
        write_paragraph(options, STYLE_BOLD, run, out);
        write_paragraph(options, NULL, time, out);
    }
    unsigned marks = 0;
    for (unsigned i = 0; i < report->tables->len; i++) {
        if (profile || i > 0)
            putc('\n', out);
        marks |= write_section(report->tables->pdata[i], options, out);
    }
    explain_marks(marks, options, out);
    for (unsigned i = 0; profile && i < profile->notices->len; i++) {
        if (i == 0)
            putc('\n', out);
        write_paragraph(options, STYLE_WARNING, ((const Notice *)profile->notices->pdata[i])->text,
                        out);
    }
    return true;
}
