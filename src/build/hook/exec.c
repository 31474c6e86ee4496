// Turns the start of a compiler into one of the driver: `prof-driver PATH ARGV...`.
// libc's own calls between these functions bypass a hook, so each needs one.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build/hook/hook.h"
#include "compiler/names.h"

typedef struct Launch {
    int (*start)(const struct Launch *launch, char *const *environment);
    const char *file;
    char *const *argv;
    bool search; // `file` is looked for in PATH
    // Of posix_spawn.
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
    // Of execveat.
    int fd, flags;
} Launch;

static int start_exec(const Launch *launch, char *const *environment);
static int start_spawn(const Launch *launch, char *const *environment);
static int start_from_fd(const Launch *launch, char *const *environment);

static bool is_executable(const char *path)
{
    struct stat file;
    return fstatat(AT_FDCWD, path, &file, 0) == 0 && S_ISREG(file.st_mode) &&
           access(path, X_OK) == 0;
}

// A missing compiler must fail as usual, or the caller's own search of PATH would end early.
static const char *find_executable(const Launch *launch, char buffer[PATH_MAX])
{
    if (!launch->search || strchr(launch->file, '/'))
        return is_executable(launch->file) ? launch->file : NULL;
    const char *dir = getenv("PATH");
    for (dir = dir ? dir : "/bin:/usr/bin";; dir++) {
        size_t length = strcspn(dir, ":");
        if (length + strlen(launch->file) + sizeof "./" <= PATH_MAX) {
            char *end = length ? mempcpy(buffer, dir, length) : stpcpy(buffer, ".");
            stpcpy(stpcpy(end, "/"), launch->file);
            if (is_executable(buffer))
                return buffer;
        }
        dir += length;
        if (!*dir)
            return NULL;
    }
}

static bool is_for_driver(const char *file, char *const *environment)
{
    const char *names = settings_get(WRAP_NAMES);
    return names && file && settings_get(WRAP_DRIVER) && names_match(names, file) &&
           !settings_inside_compiler(environment);
}

static int start_redirected(char *const *environment, void *data)
{
    const Launch *launch = data;
    if (settings_get(WRAP_REPLAY)) {
        Launch nothing = *launch;
        nothing.file = "/bin/true";
        nothing.argv = (char *[]){"true", NULL};
        return launch->start(&nothing, environment);
    }
    if (!is_for_driver(launch->file, environment) || !launch->argv || !launch->argv[0])
        return launch->start(launch, environment);
    char buffer[PATH_MAX];
    int saved_errno = errno;
    const char *path = find_executable(launch, buffer);
    errno = saved_errno;
    if (!path)
        return launch->start(launch, environment);

    size_t count = 0;
    while (launch->argv[count])
        count++;
    const char *argv[count + 3];
    Launch driver = *launch;
    argv[0] = driver.file = settings_get(WRAP_DRIVER);
    argv[1] = path;
    memcpy(argv + 2, launch->argv, (count + 1) * sizeof *argv);
    driver.argv = (char **)argv;
    return launch->start(&driver, environment);
}

static int exec(const char *file, bool search, char *const *argv, char *const *environment)
{
    Launch launch = {.start = start_exec, .file = file, .argv = argv, .search = search};
    return settings_restore(environment, start_redirected, &launch);
}

INTERPOSE(int, execve, (const char *path, char *const *argv, char *const *environment))
{
    return exec(path, false, argv, environment);
}

INTERPOSE(int, execvpe, (const char *file, char *const *argv, char *const *environment))
{
    return exec(file, true, argv, environment);
}

static int start_exec(const Launch *launch, char *const *environment)
{
    return (launch->search ? REAL(execvpe) : REAL(execve))(launch->file, launch->argv, environment);
}

REPLACE(int, execv, (const char *path, char *const *argv))
{
    return exec(path, false, argv, environ);
}

REPLACE(int, execvp, (const char *file, char *const *argv))
{
    return exec(file, true, argv, environ);
}

static int exec_list(const char *file, bool search, bool has_environment, char *first, va_list rest)
{
    va_list counting;
    va_copy(counting, rest);
    size_t count = 0;
    for (const char *word = first; word; word = va_arg(counting, char *))
        count++;
    va_end(counting);
    char *argv[count + 1];
    argv[0] = first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = va_arg(rest, char *);
    return exec(file, search, argv, has_environment ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(name, search, has_environment)                                                   \
    REPLACE(int, name, (const char *file, char *first, ...))                                       \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(file, search, has_environment, first, rest);                        \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

EXEC_LIST(execl, false, false)
EXEC_LIST(execle, false, true)
EXEC_LIST(execlp, true, false)

#define SPAWN(name, search)                                                                        \
    INTERPOSE(int, name,                                                                           \
              (pid_t * pid, const char *file, const posix_spawn_file_actions_t *actions,           \
               const posix_spawnattr_t *attributes, char *const *argv, char *const *environment))  \
    {                                                                                              \
        Launch launch = {start_spawn, file, argv, search, pid, actions, attributes, 0, 0};         \
        return settings_restore(environment, start_redirected, &launch);                           \
    }

SPAWN(posix_spawn, false)
SPAWN(posix_spawnp, true)

static int start_spawn(const Launch *launch, char *const *environment)
{
    return (launch->search ? REAL(posix_spawnp) : REAL(posix_spawn))(
        launch->pid, launch->file, launch->actions, launch->attributes, launch->argv, environment);
}

// These name no plain path, so a compiler is caught once it has started, by exec_start().
static int start_unchanged(char *const *environment, void *data)
{
    const Launch *launch = data;
    return launch->start(launch, environment);
}

INTERPOSE(int, execveat,
          (int fd, const char *path, char *const *argv, char *const *environment, int flags))
{
    Launch launch = {.start = start_from_fd, .file = path, .argv = argv, .fd = fd, .flags = flags};
    return settings_restore(environment, start_unchanged, &launch);
}

INTERPOSE(int, fexecve, (int fd, char *const *argv, char *const *environment))
{
    Launch launch = {.start = start_from_fd, .argv = argv, .fd = fd};
    return settings_restore(environment, start_unchanged, &launch);
}

static int start_from_fd(const Launch *launch, char *const *environment)
{
    return launch->file
               ? REAL(execveat)(launch->fd, launch->file, launch->argv, environment, launch->flags)
               : REAL(fexecve)(launch->fd, launch->argv, environment);
}

// system and popen pass on `environ`, so one that lost our settings is replaced while they run.
typedef struct {
    const char *command;
    const char *mode; // NULL for system
    FILE *stream;
} ShellCall;

static int call_shell(char *const *environment, void *data);

INTERPOSE(int, system, (const char *command))
{
    return settings_restore(environ, call_shell, &(ShellCall){.command = command});
}

INTERPOSE(FILE *, popen, (const char *command, const char *mode))
{
    ShellCall call = {.command = command, .mode = mode};
    settings_restore(environ, call_shell, &call);
    return call.stream;
}

static int call_shell(char *const *environment, void *data)
{
    ShellCall *call = data;
    char **own = environ;
    int status = 0;
    if (own != environment)
        environ = (char **)environment;
    if (call->mode)
        call->stream = REAL(popen)(call->command, call->mode);
    else
        status = REAL(system)(call->command);
    if (own != environment)
        environ = own;
    return status;
}

// A static make, ninja or shell loads no hook, but the compiler that it starts does.
static void catch_own_start(char **argv, char **environment)
{
    const char *path = (const char *)getauxval(AT_EXECFN);
    if (!is_for_driver(path, environment))
        return;
    // For a script, the kernel has put the interpreter and perhaps one option first.
    if (!is_for_driver(argv[0], environment))
        for (int i = 1; i <= 2 && argv[i]; i++)
            if (strcmp(argv[i], path) == 0) {
                argv += i;
                break;
            }
    if (is_executable(path))
        exec(path, false, argv, environment);
}

void exec_start(char **argv, char **environment)
{
    (void)REAL(execve);
    (void)REAL(execvpe);
    (void)REAL(fexecve);
    catch_own_start(argv, environment);
}
