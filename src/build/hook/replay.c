// Lets prof-wrap ask a running make for its rules, by a second make that has no effect (rules.h).
//
// While the first reads its Makefiles, its only calls of read() are for the output of $(shell).
// They are recorded in a file, each as its length and then its bytes. The second make runs `true`
// in place of every command (exec.c), and gets the recording.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "build/hook/hook.h"

static char recording[PATH_MAX]; // empty unless this is a build tool
static bool is_replay;
static FILE *makefile; // the outermost that is being read

void replay_start(const char *session)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    is_replay = settings_get(WRAP_REPLAY);
    // A make that has remade a Makefile starts again in the same process.
    if (is_replay)
        snprintf(recording, sizeof recording, "%s", settings_get(WRAP_REPLAY));
    else
        snprintf(recording, sizeof recording, "%s/shell-%d-%ld", session, getpid(), now.tv_nsec);
}

const char *replay_recording(void)
{
    return makefile ? NULL : recording;
}

static FILE *open_stream(FILE *(*real)(const char *, const char *), const char *path,
                         const char *mode)
{
    bool writes = *recording && strpbrk(mode, "wa+");
    FILE *stream = real(is_replay && writes ? "/dev/null" : path, mode);
    if (*recording && !writes && !makefile)
        makefile = stream;
    return stream;
}

INTERPOSE(FILE *, fopen, (const char *path, const char *mode))
{
    return open_stream(REAL(fopen), path, mode);
}

INTERPOSE(FILE *, fopen64, (const char *path, const char *mode))
{
    return open_stream(REAL(fopen64), path, mode);
}

INTERPOSE(int, fclose, (FILE * stream))
{
    if (stream == makefile)
        makefile = NULL;
    return REAL(fclose)(stream);
}

// The second make starts where the first one's -C has led.
INTERPOSE(int, chdir, (const char *path))
{
    return is_replay ? 0 : REAL(chdir)(path);
}

static void record(const void *bytes, size_t size)
{
    int saved_errno = errno;
    int file = openat(AT_FDCWD, recording, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (writev(file, (struct iovec[]){{&size, sizeof size}, {(void *)bytes, size}}, 2) < 0)
        unlink(recording);
    close(file);
    errno = saved_errno;
}

static ssize_t replay(void *bytes, size_t room)
{
    static int fd = -1;
    size_t size;
    if (fd < 0)
        fd = openat(AT_FDCWD, recording, O_RDONLY | O_CLOEXEC);
    if (readv(fd, &(struct iovec){&size, sizeof size}, 1) != sizeof size || size > room)
        return 0;
    return readv(fd, &(struct iovec){bytes, size}, 1);
}

INTERPOSE(ssize_t, read, (int from, void *bytes, size_t room))
{
    if (makefile && is_replay)
        return replay(bytes, room);
    ssize_t size = REAL(read)(from, bytes, room);
    if (makefile && size >= 0)
        record(bytes, size);
    return size;
}

// A signal handler may be the first to call read(), and must not call dlsym().
__attribute__((constructor)) static void find_read(void)
{
    (void)REAL(read);
}
