#include "loops/flags.h"

#include "common/paths.h"
#include "loops/compile/plugin.h"

#include <glib.h>

char *loops_compile_flag(enum loops_level level)
{
    if (level == LOOPS_OFF)
        return NULL;
    g_autofree char *plugin = paths_private(level == LOOPS_COUNTED ? PLUGIN_COUNTS : PLUGIN_LOOPS);
    return g_strconcat("-fplugin=", plugin, NULL);
}

char **loops_link_flags(enum loops_level level)
{
    char **flags = g_new0(char *, 2);
    if (level == LOOPS_COUNTED) {
        g_autofree char *archive = paths_private("libprofwrap-counts.a");
        flags[0] = g_strconcat("-Wl,-u,profwrap_counts,", archive, NULL);
    }
    return flags;
}
