#include "common/error.h"

#include <errno.h>

static void set_message(GError **error, const char *format, va_list args, const char *cause)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    g_set_error(error, g_quark_from_static_string("profwrap"), 0, "%s%s%s", text, cause ? ": " : "",
                cause ? cause : "");
}

bool error_set(GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set_message(error, format, args, NULL);
    va_end(args);
    return false;
}

bool error_set_errno(GError **error, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list args;
    va_start(args, format);
    set_message(error, format, args, cause);
    va_end(args);
    return false;
}
