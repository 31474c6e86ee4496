#include "loops/outline/source_file.h"

#include "common/error.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_SOURCE = 256 << 20 };

static GBytes *take_text(char *text, size_t size)
{
    // To a C compiler, a lone carriage return ends a line too.
    for (char *at = text; (at = memchr(at, '\r', text + size - at)); at++)
        if (at[1] != '\n')
            *at = '\n';
    size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    return g_bytes_new_with_free_func(text + mark, size - mark, g_free, text);
}

GBytes *source_read(const char *path, GError **error)
{
    struct stat status;
    char *text;
    size_t size;
    if (stat(path, &status) != 0)
        error_set_errno(error, "cannot read %s", path);
    else if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_SOURCE)
        error_set(error, "%s is not a file of at most %d MiB", path, LARGEST_SOURCE >> 20);
    else if (g_file_get_contents(path, &text, &size, error))
        return take_text(text, size);
    return NULL;
}

char *source_checksum(GBytes *text)
{
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, text);
}
