// Any bytes as a profile, shown in every view and format, and compared with itself.
#include <sys/mman.h>
#include <unistd.h>

#include "report/diff.h"
#include "report/formats.h"
#include "report/registry.h"

static const AnalysisOptions everything = {.reading = {.rank = PROFILE_ALL, .thread = PROFILE_ALL}};

static void write_tables(Report *report, FILE *out)
{
    // Only text, the first, may be without tables.
    for (const Format *format = report_formats; format->name; format++)
        if (format->of_view && (report->tables->len || format == report_formats))
            g_assert_true(format->write(report, out, NULL));
}

static void show(Analysis *analysis, const ReportOptions *options, FILE *out)
{
    for (const View *view = report_views; view->name; view++) {
        g_autoptr(Report) report = report_new(analysis, options);
        if (report_build(report, view, NULL))
            write_tables(report, out);
    }
}

static void export(Analysis *analysis, const ReportOptions *options, FILE *out)
{
    g_autoptr(Report) report = report_new(analysis, options);
    for (const Format *format = report_formats; format->name; format++)
        if (!format->of_view)
            format->write(report, out, NULL);
}

static void compare(Analysis *analysis, const char *path, const ReportOptions *options, FILE *out)
{
    g_autoptr(Analysis) old = analysis_load(path, &everything, NULL);
    g_autoptr(Comparison) comparison = comparison_new(old, analysis);
    g_autoptr(Report) report = report_new(analysis, options);
    g_assert_true(diff_judge(report, comparison, (GateLimits){0, 0}) ==
                  !analysis->profile->incomplete);
    g_assert_true(diff_build(report, comparison, NULL));
    write_tables(report, out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char *path;
    static int fd;
    static FILE *out;
    if (!path) {
        fd = memfd_create("input", 0);
        path = g_strdup_printf("/proc/self/fd/%d", fd);
        out = fopen("/dev/null", "w");
    }
    g_assert_true(ftruncate(fd, size) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size);

    g_autoptr(GError) error = NULL;
    g_autoptr(Analysis) analysis = analysis_load(path, &everything, &error);
    g_assert_true(!analysis != !error);
    if (!analysis)
        return 0;
    ReportOptions options = {
        .limit = REPORT_DEFAULT_LIMIT, .for_reading = true, .terminal = true, .width = 60};
    show(analysis, &options, out);
    export(analysis, &options, out);
    compare(analysis, path, &options, out);
    options.function = "<";
    show(analysis, &options, out);

    AnalysisOptions later = everything;
    later.reading.from_ns = analysis->profile->wall_ns / 3 + 1;
    g_autoptr(Analysis) period = analysis_load(path, &later, NULL);
    options = (ReportOptions){.limit = REPORT_DEFAULT_LIMIT};
    if (period)
        show(period, &options, out);
    return 0;
}
