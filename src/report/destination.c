#include "report/destination.h"

#include "common/error.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80 };
enum { PROGRESS_INTERVAL_US = 200 * 1000, PROGRESS_FILES = 1000 };

static bool is_capable_terminal(int fd)
{
    return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void destination_describe(const char *path, ReportOptions *options)
{
    const char *no_colour = g_getenv("NO_COLOR");
    options->terminal = !path && is_capable_terminal(STDOUT_FILENO);
    options->colour = options->terminal && !(no_colour && *no_colour);
    struct winsize size;
    if (!options->width && !path && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
        options->width = size.ws_col;
    if (!options->width)
        options->width = USUAL_WIDTH;
}

// Closes `out`.
static bool write_stream(FILE *out, const char *name, const Format *format, Report *report,
                         GError **error)
{
    if (!out)
        return error_set_errno(error, "cannot write %s", name);
    // Jansson writes a few bytes at a time, and would take the lock for each.
    __fsetlocking(out, FSETLOCKING_BYCALLER);
    bool written = format->write(report, out, error);
    bool stream_failed = ferror(out);
    if (fclose(out) != 0 || stream_failed)
        return written ? error_set_errno(error, "cannot write %s", name) : false;
    return written;
}

// `old` is the status of the file that is there, or NULL.
static bool replace_file(const char *path, const struct stat *old, const Format *format,
                         Report *report, GError **error)
{
    // A symbolic link stays one.
    g_autofree char *target = realpath(path, NULL);
    g_autofree char *temporary = g_strconcat(target ? target : path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
    if (fd < 0)
        return error_set_errno(error, "cannot write %s", path);
    // The umask is for new files only.
    if (old)
        fchmod(fd, old->st_mode & 0777);
    bool done = write_stream(fdopen(fd, "w"), path, format, report, error);
    if (done && g_rename(temporary, target ? target : path) != 0)
        done = error_set_errno(error, "cannot write %s", path);
    if (!done)
        g_unlink(temporary);
    return done;
}

// The file behind such a name may be a log that holds other output already.
static bool names_a_descriptor(const char *path)
{
    return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") ||
           g_str_has_prefix(path, "/proc/");
}

bool destination_write(const char *path, const Format *format, Report *report, GError **error)
{
    struct stat status;
    if (!path)
        return write_stream(stdout, "to standard output", format, report, error);
    if (lstat(path, &status) != 0)
        return replace_file(path, NULL, format, report, error);
    // A link that leads nowhere, as /dev/stdout may, must not be replaced either.
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || names_a_descriptor(path))
        return write_stream(fopen(path, "ae"), path, format, report, error);
    if (access(path, W_OK) != 0)
        return error_set_errno(error, "cannot write %s", path);
    return replace_file(path, &status, format, report, error);
}

void destination_show_progress(unsigned done, unsigned total)
{
    static gint64 due;
    static bool shown;
    gint64 now = g_get_monotonic_time();
    if (done == 1)
        due = total >= PROGRESS_FILES ? now : now + PROGRESS_INTERVAL_US;
    if (done == total && shown) {
        fputs("\r\033[K", stderr);
        shown = false;
    } else if (done < total && now >= due) {
        due = now + PROGRESS_INTERVAL_US;
        shown = is_capable_terminal(STDERR_FILENO);
        if (shown)
            fprintf(stderr, "\rReading %u of %u files", done, total);
    }
}
