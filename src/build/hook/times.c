// Has stale files look old to a build tool, and to nothing else. No file is changed, so there is
// nothing to undo if the build is killed, and just the files that this build uses are concerned.
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "build/hook/hook.h"
#include "build/identity.h"
#include "build/message.h"
#include "compiler/names.h"

static const char *session; // NULL unless this process decides what to rebuild
static bool is_tool;        // and not the command itself, which may be a script
static const uint64_t *settled;
static size_t settled_count;

static void map_settled(void)
{
    int dir = openat(AT_FDCWD, session, O_PATH | O_CLOEXEC);
    int fd = openat(dir, SESSION_SETTLED, O_RDONLY | O_CLOEXEC);
    off_t size = lseek(fd, 0, SEEK_END);
    settled = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    settled_count = settled == MAP_FAILED ? 0 : size / sizeof *settled;
    close(fd);
    close(dir);
}

void times_start(void)
{
    const char *tools = settings_get(WRAP_TOOLS), *owner = settings_get(WRAP_OWNER);
    const char *path = (const char *)getauxval(AT_EXECFN);
    if (settings_get(WRAP_REPLAY))
        replay_start(NULL);
    if (!tools || !owner || !path || settings_get(WRAP_REPLAY))
        return;
    is_tool = names_match(tools, path);
    if (!is_tool && strtol(owner, NULL, 10) != getppid())
        return;
    session = settings_get(WRAP_SESSION);
    if (session && is_tool)
        replay_start(session);
    if (session)
        map_settled();
}

static int ask(MessageKind kind, const char *path)
{
    int saved_errno = errno;
    int answer = message_send(session, kind, path, replay_recording());
    errno = saved_errno;
    return answer;
}

// A dependency file may name a header of a profwrap that has since been moved or removed.
static int stand_in_for_moved(const char *path, struct stat *file)
{
    if (*path != '/' || !(strstr(path, "/share/" PACKAGE_NAME "/marks/") ||
                          strstr(path, "/share/" PACKAGE_NAME "/include/")))
        return -1;
    *file = (struct stat){.st_mode = S_IFREG | S_IRUSR, .st_mtime = time(NULL)};
    return 0;
}

static int age_if_stale(int result, const char *path, struct stat *file)
{
    // While make reads a Makefile, it is $(wildcard) that asks.
    if (!session || !replay_recording())
        return result;
    if (result != 0)
        return is_tool && errno == ENOENT ? stand_in_for_moved(path, file) : result;
    if (!S_ISREG(file->st_mode))
        return result;
    uint64_t identity = file_identity(file);
    if (bsearch(&identity, settled, settled_count, sizeof identity, identity_compare))
        return result;
    int nanoseconds = ask(ASK_TIME, path);
    if (nanoseconds == ANSWER_MISSING) {
        errno = ENOENT;
        return -1;
    }
    if (nanoseconds)
        file->st_mtim = (struct timespec){.tv_nsec = nanoseconds};
    return result;
}

// Programs built before glibc 2.33 call the second pair.
#define STAT(name)                                                                                 \
    INTERPOSE(int, name, (const char *path, struct stat *file))                                    \
    {                                                                                              \
        return age_if_stale(REAL(name)(path, file), path, file);                                   \
    }
#define VERSIONED_STAT(name)                                                                       \
    INTERPOSE(int, name, (int version, const char *path, struct stat *file))                       \
    {                                                                                              \
        return age_if_stale(REAL(name)(version, path, file), path, file);                          \
    }

STAT(stat)
STAT(stat64)
VERSIONED_STAT(__xstat)
VERSIONED_STAT(__xstat64)

// For a target such as lib.a(member.o), make reads the date in the archive.
static const char *archive_to_read(const char *path, int flags, char copy[PATH_MAX])
{
    struct stat file;
    if (!session || !is_tool || !replay_recording() || (flags & O_ACCMODE) != O_RDONLY ||
        !strstr(path, ".a") || fstatat(AT_FDCWD, path, &file, 0) != 0 || !ask(ASK_ARCHIVE, path))
        return path;
    snprintf(copy, PATH_MAX, SESSION_ARCHIVE_FORMAT, session, (uintmax_t)file_identity(&file));
    return copy;
}

#define OPEN(name)                                                                                 \
    INTERPOSE(int, name, (const char *path, int flags, ...))                                       \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        mode_t mode = __OPEN_NEEDS_MODE(flags) ? va_arg(rest, mode_t) : 0;                         \
        va_end(rest);                                                                              \
        char copy[session ? PATH_MAX : 1];                                                         \
        return REAL(name)(archive_to_read(path, flags, copy), flags, mode);                        \
    }

OPEN(open)
OPEN(open64)
