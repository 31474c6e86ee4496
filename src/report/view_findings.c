// --view findings: why the run is slow, where, and what a fix would gain.
#include "common/error.h"
#include "report/views.h"

#include <math.h>

static const Column columns[] = {
    {"kind", "kind", COLUMN_TEXT},
    {"function", "function", COLUMN_NAME},
    {"file", "source", COLUMN_SOURCE},
    {"line", NULL, COLUMN_LINE},
    {"gain_percent", "gain%", COLUMN_SHARE},
    {"text", "finding", COLUMN_TEXT},
    {"evidence", NULL, COLUMN_TEXT},
    {"remedy", NULL, COLUMN_TEXT},
    {"command", NULL, COLUMN_TEXT},
    {"least_gain_percent", NULL, COLUMN_SHARE},
    {"most_gain_percent", NULL, COLUMN_SHARE},
};

static Cell cell_gain(double share, bool is_known)
{
    Cell cell = cell_real(round(1000 * share) / 10);
    cell.missing = !is_known;
    return cell;
}

static void add_row(Table *table, const Finding *finding)
{
    Gain gain = finding->gain;
    Cell line = cell_number(finding->culprit.line);
    line.missing = !finding->culprit.line;
    TABLE_ADD_ROW(table, finding, cell_text(finding->kind), cell_text(finding->culprit.function),
                  cell_text(finding->culprit.file), line, cell_gain(gain.share, gain.is_estimated),
                  cell_text(table_keep(table, "%s %s", finding->evidence, finding->remedy)),
                  cell_text(finding->evidence), cell_text(finding->remedy),
                  cell_text(finding->command), cell_gain(gain.least, gain.most > 0),
                  cell_gain(gain.most, gain.most > 0));
}

bool view_findings(Report *report, GError **error)
{
    const ReportOptions *options = report->options;
    const Findings *findings = report_findings(report);
    // Sentences do not fit the columns of a terminal.
    if (options->for_reading) {
        report->listed_findings = options->limit > 0 ? (unsigned)options->limit : G_MAXUINT;
        return !(options->sort || options->table) ||
               error_set(error, "the findings are a list: leave out --sort and --table");
    }
    Table *table = report_add_table(report, "findings", columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < findings->list->len; i++)
        add_row(table, &g_array_index(findings->list, Finding, i));
    if (findings->verdict)
        profile_add_notice(report->profile, NOTICE_ADVICE, "%s", findings->verdict);
    return true;
}
