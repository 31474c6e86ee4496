#include "loops/compile/invocation.h"

#include "common/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

Invocation *invocation_copy(const Invocation *call)
{
    Invocation *copy = words_new();
    words_extend(copy, call);
    return copy;
}

guint invocation_find(const Invocation *call, const char *pattern)
{
    for (guint i = call->len - 1; i > 1; i--)
        if (g_pattern_match_simple(pattern, call->pdata[i]))
            return i;
    return 0;
}

const char *invocation_value(const Invocation *call, const char *pattern)
{
    guint index = invocation_find(call, pattern);
    return index && index + 1 < call->len ? call->pdata[index + 1] : NULL;
}

void invocation_remove(Invocation *call, const char *pattern)
{
    for (guint index; (index = invocation_find(call, pattern));)
        g_ptr_array_remove_index(call, index);
}

void invocation_set_output(Invocation *call, const char *output)
{
    char **word = (char **)&call->pdata[invocation_find(call, "-o") + 1];
    g_free(*word);
    *word = g_strdup(output);
}

int invocation_run(const Invocation *call, char **messages)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = words_end(invocation_copy(call));
    int status;
    if (!g_spawn_sync(NULL, words, NULL,
                      G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, NULL,
                      messages, &status, &error))
        cli_fail("%s", error->message);
    return status;
}

void invocation_exec(const Invocation *call)
{
    execv(call->pdata[0], words_end(invocation_copy(call)) + 1);
    cli_fail("cannot run %s: %s", (char *)call->pdata[0], g_strerror(errno));
}

void invocation_run_or_exit(const Invocation *call)
{
    int status = invocation_run(call, NULL);
    if (WIFSIGNALED(status))
        raise(WTERMSIG(status));
    if (status)
        exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

bool compiler_crashed(int wait_status)
{
    return wait_status && !(WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == EXIT_FAILURE);
}

char *scratch_file(const char *contents)
{
    int fd = memfd_create("profwrap", 0);
    if (fd < 0 || dprintf(fd, "%s", contents) < 0)
        cli_fail("cannot make a file in memory: %s", g_strerror(errno));
    return g_strdup_printf("/proc/self/fd/%d", fd);
}

GBytes *scratch_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *contents;
    size_t size;
    if (!g_file_get_contents(path, &contents, &size, &error))
        cli_fail("%s", error->message);
    return g_bytes_new_take(contents, size);
}
