// Preloaded into a dry run (see dry_run.h): a change to a file reports success and does nothing.
// It lives in other people's processes, so it uses libc alone.

// Either would rename or inline the functions that are defined here.
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

#include "makefile/dry_guard.h"

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum { MAX_MAKE_LEVEL = 24, STAND_IN_SIZE = PATH_MAX + 64 };

// Copies, since a program may clear its environment.
static char scratch[PATH_MAX], cache[PATH_MAX];

static void remember(char *copy, const char *variable)
{
    const char *value = getenv(variable);
    snprintf(copy, PATH_MAX, "%s", value ? value : "");
}

// `cd build; $(MAKE)` calls itself for ever when build/ was not made. The first process to get
// too deep leaves a file that stops all the others.
static bool is_too_deep(const char *level)
{
    char stop[PATH_MAX + 16];
    snprintf(stop, sizeof stop, "%s/too-deep", scratch);
    if (level && strtol(level, NULL, 10) > MAX_MAKE_LEVEL)
        mkdir(stop, 0700);
    return access(stop, F_OK) == 0;
}

// Make drops -n for the rules of included files. A make that one of those starts would build in
// earnest, and begin with the same rule again.
static bool is_earnest_make(void)
{
    const char *name = program_invocation_short_name, *flags = getenv("MAKEFLAGS") ?: "";
    bool is_dry = *flags != '-' && strcspn(flags, "nq") < strcspn(flags, " ");
    return !is_dry && (strcmp(name, "make") == 0 || strcmp(name, "gmake") == 0);
}

__attribute__((constructor)) static void start(void)
{
    int saved_errno = errno;
    remember(scratch, DRY_SCRATCH_VARIABLE);
    remember(cache, DRY_CACHE_VARIABLE);
    const char *level = getenv("MAKELEVEL");
    if (is_too_deep(level))
        _exit(EXIT_FAILURE);
    if (level && is_earnest_make())
        _exit(EXIT_SUCCESS);
    errno = saved_errno;
}

static bool is_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return length && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

static bool may_change(int folder, const char *path)
{
    char full[PATH_MAX], real[PATH_MAX];
    if (path[0] == '/')
        snprintf(full, sizeof full, "%s", path);
    else if (folder == AT_FDCWD)
        snprintf(full, sizeof full, "./%s", path);
    else
        snprintf(full, sizeof full, "/proc/self/fd/%d/%s", folder, path);
    // A symbolic link is two files: the entry in its folder, and what it leads to.
    if (realpath(full, real) && !is_below(real, scratch) && !is_below(real, cache))
        return false;
    strrchr(full, '/')[1] = '\0';
    return realpath(full, real) && (is_below(real, scratch) || is_below(real, cache));
}

static bool may_write(int folder, const char *path)
{
    struct stat status;
    bool is_stream = fstatat(folder, path, &status, 0) == 0 &&
                     (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode));
    return is_stream || may_change(folder, path);
}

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

// A file with no name. /dev/null would not do: callers go on to fchmod() what they have opened.
static int discarded_file(void)
{
    return (int)syscall(SYS_memfd_create, "discarded", 0);
}

static int guarded_open(int folder, const char *path, int flags, mode_t mode)
{
    if (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC) && !may_write(folder, path))
        return discarded_file();
    return (int)syscall(SYS_openat, folder, path, flags, mode);
}

#define OPEN(name, folder, ...)                                                                    \
    int name(__VA_ARGS__, int flags, ...)                                                          \
    {                                                                                              \
        va_list args;                                                                              \
        va_start(args, flags);                                                                     \
        bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;                       \
        mode_t mode = has_mode ? va_arg(args, mode_t) : 0;                                         \
        va_end(args);                                                                              \
        return guarded_open(folder, path, flags, mode);                                            \
    }

#define GUARDED(type, name, allowed, otherwise, parameters, arguments)                             \
    type name parameters                                                                           \
    {                                                                                              \
        return (allowed) ? REAL(name) arguments : (otherwise);                                     \
    }

#define CHANGE(name, allowed, parameters, arguments)                                               \
    GUARDED(int, name, allowed, 0, parameters, arguments)
#define MAY(path) may_change(AT_FDCWD, path)
#define MAY_OPEN(path, mode) (!strpbrk(mode, "wa+") || may_write(AT_FDCWD, path))

// The functions that have a twin for 64-bit offsets.
#define LARGE_FILE_FUNCTIONS(bits)                                                                 \
    OPEN(open##bits, AT_FDCWD, const char *path)                                                   \
    OPEN(openat##bits, folder, int folder, const char *path)                                       \
    int __open##bits##_2(const char *path, int flags)                                              \
    {                                                                                              \
        return guarded_open(AT_FDCWD, path, flags, 0);                                             \
    }                                                                                              \
    int creat##bits(const char *path, mode_t mode)                                                 \
    {                                                                                              \
        return guarded_open(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);                   \
    }                                                                                              \
    GUARDED(FILE *, fopen##bits, MAY_OPEN(path, mode), fdopen(discarded_file(), mode),             \
            (const char *path, const char *mode),                                                  \
            (stand_in(path, (char[STAND_IN_SIZE]){""}), mode))                                     \
    GUARDED(FILE *, freopen##bits, !path || MAY_OPEN(path, mode),                                  \
            REAL(freopen)("/dev/null", "r+", stream),                                              \
            (const char *path, const char *mode, FILE *stream), (path, mode, stream))              \
    GUARDED(int, mkstemp##bits, MAY(path), discarded_file(), (char *path), (path))                 \
    GUARDED(int, mkostemp##bits, MAY(path), discarded_file(), (char *path, int flags),             \
            (path, flags))                                                                         \
    GUARDED(int, mkstemps##bits, MAY(path), discarded_file(), (char *path, int suffix),            \
            (path, suffix))                                                                        \
    CHANGE(truncate##bits, MAY(path), (const char *path, off##bits##_t size), (path, size))

LARGE_FILE_FUNCTIONS()
LARGE_FILE_FUNCTIONS(64)

GUARDED(char *, mkdtemp, MAY(path), path, (char *path), (path))
CHANGE(mkdir, MAY(path), (const char *path, mode_t mode), (path, mode))
CHANGE(mkdirat, may_change(at, path), (int at, const char *path, mode_t mode), (at, path, mode))
CHANGE(mkfifo, MAY(path), (const char *path, mode_t mode), (path, mode))
CHANGE(rmdir, MAY(path), (const char *path), (path))
CHANGE(remove, MAY(path), (const char *path), (path))
CHANGE(unlink, MAY(path), (const char *path), (path))
CHANGE(unlinkat, may_change(at, path), (int at, const char *path, int flags), (at, path, flags))
CHANGE(rename, MAY(from) && MAY(to), (const char *from, const char *to), (from, to))
CHANGE(renameat, may_change(from_at, from) && may_change(to_at, to),
       (int from_at, const char *from, int to_at, const char *to), (from_at, from, to_at, to))
CHANGE(renameat2, may_change(from_at, from) && may_change(to_at, to),
       (int from_at, const char *from, int to_at, const char *to, unsigned flags),
       (from_at, from, to_at, to, flags))
CHANGE(link, MAY(from) && MAY(to), (const char *from, const char *to), (from, to))
CHANGE(linkat, may_change(from_at, from) && may_change(to_at, to),
       (int from_at, const char *from, int to_at, const char *to, int flags),
       (from_at, from, to_at, to, flags))
CHANGE(symlink, MAY(path), (const char *target, const char *path), (target, path))
CHANGE(symlinkat, may_change(at, path), (const char *target, int at, const char *path),
       (target, at, path))
CHANGE(chmod, MAY(path), (const char *path, mode_t mode), (path, mode))
CHANGE(fchmodat, may_change(at, path), (int at, const char *path, mode_t mode, int flags),
       (at, path, mode, flags))
CHANGE(chown, MAY(path), (const char *path, uid_t user, gid_t group), (path, user, group))
CHANGE(lchown, MAY(path), (const char *path, uid_t user, gid_t group), (path, user, group))
CHANGE(fchownat, may_change(at, path),
       (int at, const char *path, uid_t user, gid_t group, int flags),
       (at, path, user, group, flags))
CHANGE(utime, MAY(path), (const char *path, const struct utimbuf *times), (path, times))
CHANGE(utimes, MAY(path), (const char *path, const struct timeval times[2]), (path, times))
CHANGE(utimensat, may_change(at, path),
       (int at, const char *path, const struct timespec times[2], int flags),
       (at, path, times, flags))
