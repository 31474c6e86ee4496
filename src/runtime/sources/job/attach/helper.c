#include "runtime/sources/job/attach/helper.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define CANNOT_RUN "profwrap's prof-mpi-wrappers could not be run here"

// The C library's syscall. The runtime's, which comes before us, would record the children.
static long (*unrecorded)(long number, ...);

// Like fork, but it runs no handlers, and the parent gets no signal when the child ends.
static pid_t fork_quietly(void)
{
    return unrecorded(SYS_clone, 0, 0, 0, 0, 0);
}

// The helper is not to be measured.
static void drop_own_variables(void)
{
    char **kept = environ;
    for (char **variable = environ; *variable; variable++)
        if (strstr(*variable, "LD_PRELOAD=") != *variable &&
            strstr(*variable, "PROFWRAP_RUN=") != *variable)
            *kept++ = *variable;
    *kept = NULL;
}

// An exec would bring SIGCHLD back, so the helper is a grandchild of the program.
static _Noreturn void run_in_child(const char *const *command, int output)
{
    pid_t helper = fork_quietly();
    int status = -1;
    if (helper == 0) {
        drop_own_variables();
        if (output == STDOUT_FILENO)
            unrecorded(SYS_fcntl, output, F_SETFD, 0);
        else
            unrecorded(SYS_dup3, output, STDOUT_FILENO, 0);
        unrecorded(SYS_close, STDERR_FILENO);
        unrecorded(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY);
        unrecorded(SYS_execve, command[0], command, environ);
    } else if (helper > 0 && unrecorded(SYS_wait4, helper, &status, __WALL, NULL) < 0) {
        status = 0; // the program ignores SIGCHLD
    }
    for (;;)
        unrecorded(SYS_exit_group, status != 0);
}

static pid_t start(const char *const *command, int output)
{
    uint64_t everything = UINT64_MAX, mask;
    unrecorded(SYS_rt_sigprocmask, SIG_SETMASK, &everything, &mask, sizeof mask);
    pid_t child = fork_quietly();
    if (child == 0)
        run_in_child(command, output);
    unrecorded(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
    return child;
}

static void read_all(int input, char *text, size_t size)
{
    size_t length = 0;
    for (long got; (got = unrecorded(SYS_read, input, text + length, size - 1 - length));) {
        if (got < 0 && errno != EINTR)
            break;
        length += got > 0 ? got : 0;
    }
    text[length] = '\0';
}

const char *helper_ask(const char *const *libraries)
{
    static char path[PATH_MAX], answer[PATH_MAX];
    unrecorded = dlsym(RTLD_NEXT, "syscall");
    Dl_info self;
    int ends[2], status = -1;
    const char *slash = dladdr(path, &self) ? strrchr(self.dli_fname, '/') : NULL;
    if (!slash || unrecorded(SYS_pipe2, ends, O_CLOEXEC) != 0)
        return CANNOT_RUN;
    snprintf(path, sizeof path, "%.*s/prof-mpi-wrappers", (int)(slash - self.dli_fname),
             self.dli_fname);
    const char *command[MOST_LIBRARIES + 2] = {path};
    for (int i = 0; libraries[i]; i++)
        command[i + 1] = libraries[i];

    pid_t child = start(command, ends[1]);
    unrecorded(SYS_close, ends[1]);
    read_all(ends[0], answer, sizeof answer);
    unrecorded(SYS_close, ends[0]);
    while (child > 0 && unrecorded(SYS_wait4, child, &status, __WALL, NULL) < 0 && errno == EINTR)
        ;
    return status == 0 || *answer ? answer : CANNOT_RUN;
}
