// Files through system calls alone: libc's wrappers are interposed, and are cancellation points.
// Each returns what the system call does.
#pragma once

#include "runtime/base/system_call.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static inline int file_open(const char *path, int flags)
{
    return system_call(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC);
}

static inline int file_close(int fd)
{
    return system_call(SYS_close, fd);
}

static inline ssize_t file_read_at(int fd, void *data, size_t size, off_t offset)
{
    return system_call(SYS_pread64, fd, data, size, offset);
}

// As much of a file's text as fits, with a NUL; "" if it cannot be read. Returns the length.
static inline size_t file_read_start(const char *path, char *text, size_t size)
{
    int fd = file_open(path, O_RDONLY);
    ssize_t length = fd < 0 ? 0 : system_call(SYS_read, fd, text, size - 1);
    length = length > 0 ? length : 0;
    text[length] = '\0';
    if (fd >= 0)
        file_close(fd);
    return length;
}

static inline ssize_t file_write_at(int fd, const void *data, size_t size, off_t offset)
{
    return system_call(SYS_pwrite64, fd, data, size, offset);
}

static inline int file_status(const char *path, struct stat *status)
{
    return system_call(SYS_newfstatat, AT_FDCWD, path, status, 0);
}

static inline int file_status_of(int fd, struct stat *status)
{
    return system_call(SYS_fstat, fd, status);
}

static inline int file_rename(const char *from, const char *to)
{
    return system_call(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}

static inline int file_remove(const char *path)
{
    return system_call(SYS_unlinkat, AT_FDCWD, path, 0);
}

static inline int folder_remove(const char *path)
{
    return system_call(SYS_unlinkat, AT_FDCWD, path, AT_REMOVEDIR);
}
