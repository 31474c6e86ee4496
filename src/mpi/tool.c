#include "mpi/tool.h"

#include "common/error.h"
#include "common/words.h"

GPtrArray *tool_command(const char *program)
{
    GPtrArray *command = words_new();
    words_add(command, program, NULL);
    return command;
}

bool tool_run(const GPtrArray *command, char **output, GError **error, ...)
{
    enum { COMPLAINT_LIMIT = 1000 };
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_extend(words, (GPtrArray *)command, NULL, NULL);
    g_ptr_array_add(words, "-DPROFWRAP_SKIP");
    va_list more;
    va_start(more, error);
    for (char *word; (word = va_arg(more, char *));)
        g_ptr_array_add(words, word);
    va_end(more);
    g_ptr_array_add(words, NULL);

    g_autofree char *complaints = NULL;
    int status;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        (output ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL);
    if (!g_spawn_sync(NULL, (char **)words->pdata, NULL, flags, NULL, NULL, output, &complaints,
                      &status, error))
        return false;
    return status == 0 || error_set(error, "%s failed:\n%.*s", (char *)words->pdata[0],
                                    COMPLAINT_LIMIT, g_strchomp(complaints));
}
