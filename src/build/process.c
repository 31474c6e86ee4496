#include "build/process.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cli.h"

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
