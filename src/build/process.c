#include "build/process.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/words.h"

void process_exec(const char *path, char *const *argv, char *const *environment)
{
    execvpe(path, argv, environment);
    int cause = errno;
    cli_say("cannot run %s: %s", path, g_strerror(cause));
    _exit(cause == ENOENT ? 127 : 126);
}

void process_exit_like(int wait_status)
{
    if (WIFEXITED(wait_status))
        exit(WEXITSTATUS(wait_status));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(WTERMSIG(wait_status), SIG_DFL);
    raise(WTERMSIG(wait_status));
    exit(128 + WTERMSIG(wait_status));
}

// Empty if it cannot be read.
static char *read_proc_file(pid_t pid, const char *name, size_t *size)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *bytes;
    return g_file_get_contents(path, &bytes, size, NULL) ? bytes : g_strdup("");
}

GStrv process_words(pid_t pid, const char *name)
{
    size_t size = 0;
    g_autofree char *bytes = read_proc_file(pid, name, &size);
    GPtrArray *words = words_new();
    for (const char *word = bytes; word < bytes + size; word += strlen(word) + 1)
        words_add(words, word, NULL);
    return words_end(words);
}

char *process_link(pid_t pid, const char *name)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/%s", pid, name);
    return g_file_read_link(link, NULL);
}

pid_t process_parent(pid_t pid)
{
    static const char label[] = "\nPPid:";
    g_autofree char *status = read_proc_file(pid, "status", NULL);
    const char *line = strstr(status, label);
    return line ? g_ascii_strtoll(line + strlen(label), NULL, 10) : 0;
}
