#include "binary/system_sources.h"

#include <glib.h>

bool source_is_system(const char *path)
{
    static GRegex *system_files;
    if (!system_files) {
        g_autofree char *pattern = g_strdelimit(g_strdup(SYSTEM_SOURCES), ";", '|');
        system_files = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    }
    return g_regex_match(system_files, path, 0, NULL);
}
