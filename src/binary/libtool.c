#include "binary/libtool.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_HEADING = 1024, LONGEST_SCRIPT = 256 * 1024 };

// The text between the first `opening` and the next `closing`, or NULL.
static char *between(const char *text, const char *opening, const char *closing)
{
    const char *start = strstr(text, opening);
    const char *end = start ? strstr(start += strlen(opening), closing) : NULL;
    return end ? g_strndup(start, end - start) : NULL;
}

char *libtool_read_script(const char *path, const char *text, size_t size, char **library_path)
{
    if (!g_strstr_len(text, MIN(size, LONGEST_HEADING), " - temporary wrapper script for "))
        return NULL;
    g_autofree char *script = g_strndup(text, MIN(size, LONGEST_SCRIPT));
    g_autofree char *program = between(script, " - temporary wrapper script for ", "\n");
    if (!program)
        return NULL;
    // As the script itself does, look beside the file that a link leads to.
    g_autofree char *real = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    g_autofree char *dir = g_path_get_dirname(real ? real : path);
    *library_path = between(script, " LD_LIBRARY_PATH=\"", "$LD_LIBRARY_PATH\"");
    return g_build_filename(dir, g_strchomp(program), NULL);
}
