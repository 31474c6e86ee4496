// Any bytes as a profile, shown in every view and format, and compared with itself.
#include <sys/mman.h>
#include <unistd.h>

#include "report/diff.h"

static void write_tables(Report *report, FILE *out)
{
    for (const Format *format = report_formats; format->name; format++)
        if (format->of_view)
            g_assert_true(format->write(report, out, NULL));
}

static void show(Profile *profile, const ReportOptions *options, FILE *out)
{
    for (const View *view = report_views; view->name; view++) {
        g_autoptr(Report) report = report_new(profile, options);
        if (report_build(report, view, NULL))
            write_tables(report, out);
    }
}

static void export(Profile *profile, const ReportOptions *options, FILE *out)
{
    g_autoptr(Report) report = report_new(profile, options);
    for (const Format *format = report_formats; format->name; format++)
        if (!format->of_view)
            format->write(report, out, NULL);
}

static void compare(Profile *profile, const char *path, const ReportOptions *options, FILE *out)
{
    g_autoptr(Profile) old = profile_load(path, NULL, NULL);
    g_autoptr(Report) report = report_new(profile, options);
    g_autoptr(GPtrArray) regressions = diff_regressions(old, profile, 0);
    g_assert_cmpuint(regressions->len, ==, profile->incomplete);
    g_assert_true(diff_build(report, old, NULL));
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
    g_autoptr(Profile) profile = profile_load(path, NULL, &error);
    g_assert_true(!profile != !error);
    if (!profile)
        return 0;
    ReportOptions options = {
        .limit = REPORT_DEFAULT_LIMIT, .for_reading = true, .terminal = true, .width = 60};
    show(profile, &options, out);
    export(profile, &options, out);
    compare(profile, path, &options, out);
    options.function = "<";
    show(profile, &options, out);
    return 0;
}
