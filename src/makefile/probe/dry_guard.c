// Preloaded into a dry run (see dry_run.h). The seccomp filter turns each system call that would
// change a file into a SIGSYS; the handler here carries it out or only reports success.
// It lives in other people's processes, so it uses libc alone.

// Either would rename or inline the functions that are defined here.
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "makefile/probe/dry_guard.h"

#define CALLS_VARIABLE "PROFWRAP_DRY_CALLS"

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

// The registers of an interrupted system call.
#ifdef __x86_64__
#define ARGUMENT(context, index)                                                                   \
    ((context)->uc_mcontext.gregs[(int[]){REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8}[index]])
#define RESULT(context) ((context)->uc_mcontext.gregs[REG_RAX])
#else
#define ARGUMENT(context, index) ((context)->uc_mcontext.regs[index])
#define RESULT(context) ((context)->uc_mcontext.regs[0])
#endif

enum { MAX_MAKE_LEVEL = 24, STAND_IN_SIZE = PATH_MAX + 64, MAX_ARGUMENTS = 5 };

// Copies, since a program may clear its environment.
static char scratch[PATH_MAX], cache[PATH_MAX];

static bool is_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return length && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

static bool leads_to_writable(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) && (is_below(real, scratch) || is_below(real, cache));
}

// With no path, the file is the descriptor's own.
static bool may_change(int descriptor, const char *path)
{
    char full[PATH_MAX + 32];
    if (!path || !*path) {
        snprintf(full, sizeof full, "/proc/self/fd/%d", descriptor);
        return leads_to_writable(full);
    }
    if (path[0] == '/')
        snprintf(full, sizeof full, "%s", path);
    else if (descriptor == AT_FDCWD)
        snprintf(full, sizeof full, "./%s", path);
    else
        snprintf(full, sizeof full, "/proc/self/fd/%d/%s", descriptor, path);
    // A symbolic link is two files: what it leads to, and the entry in its folder.
    struct stat status;
    if (lstat(full, &status) == 0 && !leads_to_writable(full))
        return false;
    strrchr(full, '/')[1] = '\0';
    return leads_to_writable(full);
}

// /dev/null, or a pipe that the shell has passed by name. A named pipe or another device could
// take orders.
static bool is_harmless_stream(const char *path)
{
    struct stat status;
    return path && (strcmp(path, "/dev/null") == 0 ||
                    (is_below(path, "/dev") && stat(path, &status) == 0 &&
                     S_ISFIFO(status.st_mode) && !realpath(path, (char[PATH_MAX]){""})));
}

static long carry_out(int number, const long *argument)
{
    return syscall(number, argument[1], argument[2], argument[3], argument[4], argument[5],
                   (long)DRY_PERMIT);
}

static long change_files(const ChangingCall *call, const long *argument)
{
    bool opens = call->open_flags;
#ifdef SYS_creat
    opens |= call->number == SYS_creat;
#endif
    for (int i = 0; i < 2; i++) {
        int descriptor = call->files[i].descriptor, path = call->files[i].path;
        const char *name = (const char *)argument[path];
        if ((!descriptor && !path) || (opens && is_harmless_stream(name)) ||
            may_change(descriptor ? (int)argument[descriptor] : AT_FDCWD, name))
            continue;
        // /dev/null would not do: callers go on to seek in or map what they have opened.
        return opens ? syscall(SYS_memfd_create, "discarded", 0) : 0;
    }
    return carry_out(call->number, argument);
}

// A process may signal only itself and its children.
static long send_signal(const long *argument)
{
    pid_t pid = (pid_t)argument[1];
    siginfo_t ignored;
    bool is_own = pid == getpid() ||
                  (pid > 0 && waitid(P_PID, pid, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0);
    return is_own || (int)argument[2] == 0 ? carry_out(SYS_kill, argument) : 0;
}

static void answer_system_call(int number, siginfo_t *info, void *data)
{
    (void)number;
    ucontext_t *context = data;
    int saved_errno = errno;
    long argument[1 + MAX_ARGUMENTS] = {0};
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        argument[1 + i] = (long)ARGUMENT(context, i);
    long result = info->si_syscall == SYS_kill ? send_signal(argument) : 0;
    for (size_t i = 0; i < sizeof changing_calls / sizeof *changing_calls; i++) {
        if (changing_calls[i].number == info->si_syscall)
            result = change_files(&changing_calls[i], argument);
    }
    RESULT(context) = result < 0 ? -errno : result;
    errno = saved_errno;
}

// Shells and compilers catch every fatal signal, and so would replace our handler.
int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    static __typeof__(&sigaction) real;
    real = real ? real : REAL(sigaction);
    return real(number, number == SIGSYS ? NULL : action, old);
}

static void remember(char *copy, const char *variable)
{
    const char *value = getenv(variable);
    snprintf(copy, PATH_MAX, "%s", value ? value : "");
}

static bool is_make(void)
{
    const char *name = program_invocation_short_name;
    return strcmp(name, "make") == 0 || strcmp(name, "gmake") == 0;
}

// FNV-1a.
static uint32_t hash_text(uint32_t hash, const char *text)
{
    do
        hash = (hash ^ (unsigned char)*text) * 16777619;
    while (*text++);
    return hash;
}

// Whether two of the makes above this one had its folder and arguments. One such is common, to read
// a generated file. Each make passes down a hash of those for itself and each level above it.
static bool repeats_itself(char **argv, size_t level)
{
    enum { DIGITS = 8 };
    uint32_t hash = hash_text(2166136261, getcwd((char[PATH_MAX]){""}, PATH_MAX) ?: "");
    while (*++argv)
        hash = hash_text(hash, *argv);
    char calls[(MAX_MAKE_LEVEL + 1) * DIGITS + 1];
    snprintf(calls, sizeof calls, "%.*s", (int)(level * DIGITS), getenv(CALLS_VARIABLE) ?: "");
    char *own = strchr(calls, '\0');
    snprintf(own, DIGITS + 1, "%08x", hash);
    setenv(CALLS_VARIABLE, calls, true);
    unsigned repeats = 0;
    for (const char *above = calls; above < own; above += DIGITS)
        repeats += memcmp(above, own, DIGITS) == 0;
    return repeats >= 2;
}

// `cd build; $(MAKE)` calls itself for ever when build/ was not made, and so does a $(MAKE) in
// .DEFAULT, which -B applies to every source. The first process to notice leaves a file that stops
// all the others.
static bool is_endless(int argc, char **argv)
{
    char stop[PATH_MAX + 16];
    snprintf(stop, sizeof stop, "%s/endless", scratch);
    size_t level = strtoul(getenv("MAKELEVEL") ?: "0", NULL, 10);
    if (level > MAX_MAKE_LEVEL || (argc > 0 && is_make() && repeats_itself(argv, level)))
        mkdir(stop, 0700);
    return access(stop, F_OK) == 0;
}

// A variable of options for a sub-make gets a marker like any other. Make ignores -b.
static void defuse_markers(char **argv)
{
    for (; *argv; argv++) {
        if (strncmp(*argv, DRY_MARKER, strlen(DRY_MARKER)) == 0)
            *argv = "-b";
    }
}

// Make drops -n for the rules of included files. A make that one of those starts would run every
// recipe, and begin with the same rule again.
static bool is_make_without_dry_run(void)
{
    const char *flags = getenv("MAKEFLAGS") ?: "";
    bool is_dry = *flags != '-' && strcspn(flags, "nq") < strcspn(flags, " ");
    return !is_dry && is_make();
}

__attribute__((constructor)) static void start(int argc, char **argv)
{
    if (argc > 0 && is_make())
        defuse_markers(argv);
    int saved_errno = errno;
    remember(scratch, DRY_SCRATCH_VARIABLE);
    remember(cache, DRY_CACHE_VARIABLE);
    // No other handler may run inside ours, where its system calls could not be answered.
    struct sigaction action = {.sa_sigaction = answer_system_call, .sa_flags = SA_SIGINFO};
    sigfillset(&action.sa_mask);
    REAL(sigaction)(SIGSYS, &action, NULL);
    if (is_endless(argc, argv))
        _exit(EXIT_FAILURE);
    if (getenv("MAKELEVEL") && is_make_without_dry_run())
        _exit(EXIT_SUCCESS);
    errno = saved_errno;
}

// Whether a program that starts with this environment is guarded too. Otherwise sets errno.
static bool keeps_guard(char *const *environment)
{
    for (; environment && *environment; environment++) {
        if (strncmp(*environment, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0 &&
            strstr(*environment, DRY_GUARD_LIBRARY))
            return true;
    }
    errno = EPERM;
    return false;
}

int execve(const char *path, char *const *argv, char *const *environment)
{
    return keeps_guard(environment) ? REAL(execve)(path, argv, environment) : -1;
}

#define EXEC(name)                                                                                 \
    int name(const char *file, char *const *argv)                                                  \
    {                                                                                              \
        return keeps_guard(environ) ? REAL(name)(file, argv) : -1;                                 \
    }

#define SPAWN(name)                                                                                \
    int name(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,              \
             const posix_spawnattr_t *attributes, char *const *argv, char *const *environment)     \
    {                                                                                              \
        return keeps_guard(environment)                                                            \
                   ? REAL(name)(pid, file, actions, attributes, argv, environment)                 \
                   : EPERM;                                                                        \
    }

EXEC(execv)
EXEC(execvp)
SPAWN(posix_spawn)
SPAWN(posix_spawnp)

// The path to read: the file's stand-in, written into `buffer`, if it has one.
static const char *stand_in(const char *path, char *buffer)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return path;
    snprintf(buffer, STAND_IN_SIZE, DRY_STAND_IN, scratch, (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    return access(buffer, F_OK) == 0 ? buffer : path;
}

// Make reads its Makefiles through one of these.
FILE *fopen(const char *path, const char *mode)
{
    return REAL(fopen)(stand_in(path, (char[STAND_IN_SIZE]){""}), mode);
}

FILE *fopen64(const char *path, const char *mode)
{
    return REAL(fopen64)(stand_in(path, (char[STAND_IN_SIZE]){""}), mode);
}
