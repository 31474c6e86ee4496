// POSIX calls on files and descriptors, with the 64-bit and fortified names that headers turn them
// into.
#include "runtime/output/alarm.h"
#include "runtime/sources/io/timed.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/types.h>

// A call that reads or writes the descriptor `fd`, and returns its bytes. Fields of its Transfer
// may follow the arguments.
#define TRANSFERS(way, name, shown, parameters, arguments, ...)                                    \
    INTERPOSE(ssize_t, name, parameters)                                                           \
    {                                                                                              \
        static const ProfwrapCallee callee = {#shown, NODE_IO},                                    \
                                    idle = {#shown " (idle)", NODE_WAIT};                          \
        Transfer transfer = {.fd = fd, .operation = way, __VA_ARGS__};                             \
        TimedTransfer timed = timed_transfer_begin(&callee, &idle, PROFWRAP_HERE, &transfer);      \
        ssize_t result = REAL(name) arguments;                                                     \
        timed_transfer_end_on(&timed, &transfer, result);                                          \
        return result;                                                                             \
    }
#define READS(...) TRANSFERS(FILE_READ, __VA_ARGS__)
#define RECEIVES(...) TRANSFERS(FILE_READ, __VA_ARGS__, .socket_flags = flags)
#define WRITES(...) TRANSFERS(FILE_WRITE, __VA_ARGS__)
#define SENDS(...) TRANSFERS(FILE_WRITE, __VA_ARGS__, .socket_flags = flags)

// Any other call on it. One that `waits` for a lock is restarted by the kernel after the alarm.
#define ON_FD(waits, type, name, shown, parameters, arguments)                                     \
    INTERPOSE(type, name, parameters)                                                              \
    {                                                                                              \
        ProfwrapCall *call = TIMED_BEGIN(#shown, NODE_IO);                                         \
        if (waits)                                                                                 \
            alarm_set(call);                                                                       \
        type result = REAL(name) arguments;                                                        \
        timed_end_on(call, fd, FILE_OTHER, 0);                                                     \
        return result;                                                                             \
    }
#define MANAGES(...) ON_FD(false, __VA_ARGS__)
#define LOCKS(...) ON_FD(true, __VA_ARGS__)

// Waiting for a client is no I/O.
#define ACCEPTS(name, parameters, arguments)                                                       \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        static const ProfwrapCallee callee = {#name, NODE_WAIT};                                   \
        Transfer transfer = {.fd = listener, .operation = FILE_READ};                              \
        TimedTransfer timed = timed_transfer_begin(&callee, NULL, PROFWRAP_HERE, &transfer);       \
        int fd = REAL(name) arguments;                                                             \
        profwrap_call_end(timed.call, 0, 0);                                                       \
        files_forget(fd, fd);                                                                      \
        return fd;                                                                                 \
    }

// The path of what openat has opened, if it can be reached from the current folder.
static const char *opened_at(int dir, const char *path, int flags)
{
    return (dir == AT_FDCWD || *path == '/') && (flags & O_TMPFILE) != O_TMPFILE ? path : NULL;
}

// A call that returns a new descriptor for `path`, from the folder `dir`.
#define OPENS(name, shown, parameters, arguments, dir, flags)                                      \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        ProfwrapCall *call = TIMED_BEGIN(#shown, NODE_IO);                                         \
        int fd = REAL(name) arguments;                                                             \
        timed_end_open(call, fd, fd < 0 ? NULL : opened_at(dir, path, flags));                     \
        return fd;                                                                                 \
    }

// The same for one that takes a mode after `flags` if it may create a file.
#define OPENS_WITH_MODE(name, shown, parameters, arguments, dir)                                   \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        bool creates = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;                      \
        mode_t mode = creates ? va_arg(rest, mode_t) : 0;                                          \
        va_end(rest);                                                                              \
        ProfwrapCall *call = TIMED_BEGIN(#shown, NODE_IO);                                         \
        int fd = REAL(name) arguments;                                                             \
        timed_end_open(call, fd, fd < 0 ? NULL : opened_at(dir, path, flags));                     \
        return fd;                                                                                 \
    }

// A call that moves bytes from the descriptor `in` to `out`. The file written gets the time.
#define COPIES(name, shown, parameters, arguments)                                                 \
    INTERPOSE(ssize_t, name, parameters)                                                           \
    {                                                                                              \
        ProfwrapCall *call = TIMED_BEGIN(#shown, NODE_IO);                                         \
        ssize_t result = REAL(name) arguments;                                                     \
        if (call)                                                                                  \
            end_copy(call, in, out, result > 0 ? result : 0);                                      \
        return result;                                                                             \
    }

static void end_copy(ProfwrapCall *call, int in, int out, uint64_t bytes)
{
    uint64_t ticks = profwrap_call_end(call, bytes, bytes);
    file_add_call(files_by_descriptor(in), FILE_READ, 0, bytes);
    file_add_call(files_by_descriptor(out), FILE_WRITE, ticks, bytes);
}

// A call that names a file without opening it.
#define BY_NAME(type, name, shown, parameters, arguments)                                          \
    INTERPOSE(type, name, parameters)                                                              \
    {                                                                                              \
        ProfwrapCall *call = TIMED_BEGIN(#shown, NODE_IO);                                         \
        type result = REAL(name) arguments;                                                        \
        timed_end_on(call, -1, FILE_OTHER, 0);                                                     \
        return result;                                                                             \
    }

#define ALSO_64(KIND, name, ...) KIND(name, name, __VA_ARGS__) KIND(name##64, name, __VA_ARGS__)
#define TYPED_ALSO_64(KIND, type, name, ...)                                                       \
    KIND(type, name, name, __VA_ARGS__) KIND(type, name##64, name, __VA_ARGS__)

_Static_assert(sizeof(long) == sizeof(off_t), "one definition serves both sizes of offset");

// clang-format off
ALSO_64(OPENS_WITH_MODE, open, (const char *path, int flags, ...), (path, flags, mode), AT_FDCWD)
ALSO_64(OPENS_WITH_MODE, openat, (int dir, const char *path, int flags, ...),
        (dir, path, flags, mode), dir)
OPENS(__open_2, open, (const char *path, int flags), (path, flags), AT_FDCWD, flags)
OPENS(__open64_2, open, (const char *path, int flags), (path, flags), AT_FDCWD, flags)
OPENS(__openat_2, openat, (int dir, const char *path, int flags), (dir, path, flags), dir, flags)
OPENS(__openat64_2, openat, (int dir, const char *path, int flags), (dir, path, flags), dir, flags)
ALSO_64(OPENS, creat, (const char *path, mode_t mode), (path, mode), AT_FDCWD, 0)
ALSO_64(OPENS, mkstemp, (char *path), (path), AT_FDCWD, 0)
ALSO_64(OPENS, mkostemp, (char *path, int flags), (path, flags), AT_FDCWD, 0)
ACCEPTS(accept, (int listener, void *address, void *size), (listener, address, size))
ACCEPTS(accept4, (int listener, void *address, void *size, int flags),
        (listener, address, size, flags))

READS(read, read, (int fd, void *data, size_t size), (fd, data, size))
READS(__read_chk, read, (int fd, void *data, size_t size, size_t room), (fd, data, size, room))
ALSO_64(READS, pread, (int fd, void *data, size_t size, off_t at), (fd, data, size, at))
READS(__pread_chk, pread, (int fd, void *data, size_t size, off_t at, size_t room),
      (fd, data, size, at, room))
READS(__pread64_chk, pread, (int fd, void *data, size_t size, off_t at, size_t room),
      (fd, data, size, at, room))
READS(readv, readv, (int fd, const void *parts, int count), (fd, parts, count))
ALSO_64(READS, preadv, (int fd, const void *parts, int count, off_t at), (fd, parts, count, at))
READS(preadv2, preadv2, (int fd, const void *parts, int count, off_t at, int flags),
      (fd, parts, count, at, flags))
READS(preadv64v2, preadv2, (int fd, const void *parts, int count, off_t at, int flags),
      (fd, parts, count, at, flags))
RECEIVES(recv, recv, (int fd, void *data, size_t size, int flags), (fd, data, size, flags))
RECEIVES(__recv_chk, recv, (int fd, void *data, size_t size, size_t room, int flags),
         (fd, data, size, room, flags))
RECEIVES(recvfrom, recvfrom,
         (int fd, void *data, size_t size, int flags, void *from, void *from_size),
         (fd, data, size, flags, from, from_size))
RECEIVES(__recvfrom_chk, recvfrom,
         (int fd, void *data, size_t size, size_t room, int flags, void *from, void *from_size),
         (fd, data, size, room, flags, from, from_size))
RECEIVES(recvmsg, recvmsg, (int fd, void *message, int flags), (fd, message, flags))

WRITES(write, write, (int fd, const void *data, size_t size), (fd, data, size), .size = size)
ALSO_64(WRITES, pwrite, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at))
WRITES(writev, writev, (int fd, const void *parts, int count), (fd, parts, count))
ALSO_64(WRITES, pwritev, (int fd, const void *parts, int count, off_t at), (fd, parts, count, at))
WRITES(pwritev2, pwritev2, (int fd, const void *parts, int count, off_t at, int flags),
       (fd, parts, count, at, flags))
WRITES(pwritev64v2, pwritev2, (int fd, const void *parts, int count, off_t at, int flags),
       (fd, parts, count, at, flags))
SENDS(send, send, (int fd, const void *data, size_t size, int flags), (fd, data, size, flags),
      .size = size)
SENDS(sendto, sendto,
      (int fd, const void *data, size_t size, int flags, const void *to, unsigned to_size),
      (fd, data, size, flags, to, to_size), .size = size)
SENDS(sendmsg, sendmsg, (int fd, const void *message, int flags), (fd, message, flags))

ALSO_64(COPIES, sendfile, (int out, int in, off_t *at, size_t size), (out, in, at, size))
COPIES(copy_file_range, copy_file_range,
       (int in, off_t *in_at, int out, off_t *out_at, size_t size, unsigned flags),
       (in, in_at, out, out_at, size, flags))
COPIES(splice, splice, (int in, off_t *in_at, int out, off_t *out_at, size_t size, unsigned flags),
       (in, in_at, out, out_at, size, flags))

TYPED_ALSO_64(MANAGES, off_t, lseek, (int fd, off_t to, int whence), (fd, to, whence))
TYPED_ALSO_64(MANAGES, int, ftruncate, (int fd, off_t size), (fd, size))
TYPED_ALSO_64(MANAGES, int, fallocate, (int fd, int mode, off_t at, off_t size),
              (fd, mode, at, size))
TYPED_ALSO_64(MANAGES, int, posix_fallocate, (int fd, off_t at, off_t size), (fd, at, size))
TYPED_ALSO_64(LOCKS, int, lockf, (int fd, int action, off_t size), (fd, action, size))
LOCKS(int, flock, flock, (int fd, int action), (fd, action))
MANAGES(int, fsync, fsync, (int fd), (fd))
MANAGES(int, fdatasync, fdatasync, (int fd), (fd))
MANAGES(int, syncfs, syncfs, (int fd), (fd))
MANAGES(int, connect, connect, (int fd, const void *address, unsigned size), (fd, address, size))

#if __GLIBC_PREREQ(2, 33)
TYPED_ALSO_64(MANAGES, int, fstat, (int fd, void *status), (fd, status))
TYPED_ALSO_64(BY_NAME, int, stat, (const char *path, void *status), (path, status))
TYPED_ALSO_64(BY_NAME, int, lstat, (const char *path, void *status), (path, status))
TYPED_ALSO_64(BY_NAME, int, fstatat, (int dir, const char *path, void *status, int flags),
              (dir, path, status, flags))
#else
#define STAT(KIND, name, shown, ...) \
    KIND(int, name, shown, __VA_ARGS__) KIND(int, name##64, shown, __VA_ARGS__)
STAT(MANAGES, __fxstat, fstat, (int layout, int fd, void *status), (layout, fd, status))
STAT(BY_NAME, __xstat, stat, (int layout, const char *path, void *status), (layout, path, status))
STAT(BY_NAME, __lxstat, lstat, (int layout, const char *path, void *status), (layout, path, status))
STAT(BY_NAME, __fxstatat, fstatat, (int layout, int dir, const char *path, void *status, int flags),
     (layout, dir, path, status, flags))
#endif
BY_NAME(int, statx, statx, (int dir, const char *path, int flags, unsigned mask, void *status),
        (dir, path, flags, mask, status))
TYPED_ALSO_64(BY_NAME, int, truncate, (const char *path, off_t size), (path, size))
BY_NAME(int, access, access, (const char *path, int mode), (path, mode))
BY_NAME(int, unlink, unlink, (const char *path), (path))
BY_NAME(int, unlinkat, unlinkat, (int dir, const char *path, int flags), (dir, path, flags))
BY_NAME(int, remove, remove, (const char *path), (path))
BY_NAME(int, rename, rename, (const char *from, const char *to), (from, to))
BY_NAME(int, renameat, renameat, (int from_dir, const char *from, int to_dir, const char *to),
        (from_dir, from, to_dir, to))
BY_NAME(int, mkdir, mkdir, (const char *path, mode_t mode), (path, mode))
BY_NAME(int, rmdir, rmdir, (const char *path), (path))
BY_NAME(DIR *, opendir, opendir, (const char *path), (path))
TYPED_ALSO_64(BY_NAME, void *, readdir, (DIR *folder), (folder))
BY_NAME(int, msync, msync, (void *address, size_t size, int flags), (address, size, flags))
// clang-format on

// Of fcntl's many uses, only waiting for a lock can take long.
#define FCNTL(name)                                                                                \
    INTERPOSE(int, name, (int fd, int action, ...))                                                \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, action);                                                                    \
        void *argument = va_arg(rest, void *);                                                     \
        va_end(rest);                                                                              \
        bool waits = action == F_SETLKW || action == F_OFD_SETLKW;                                 \
        ProfwrapCall *call = waits ? TIMED_BEGIN("fcntl (lock)", NODE_IO) : NULL;                  \
        alarm_set(call);                                                                           \
        if (action == F_SETFL && descriptor_of(fd))                                                \
            descriptor_of(fd)->channel = CHANNEL_UNKNOWN;                                          \
        int result = REAL(name)(fd, action, argument);                                             \
        timed_end_on(call, fd, FILE_OTHER, 0);                                                     \
        return result;                                                                             \
    }
FCNTL(fcntl)
FCNTL(fcntl64)

// Every way to close a descriptor comes here, recorded or not, or its number would keep the name of
// the old file. It is forgotten first, since another thread may get the number at once.

INTERPOSE(int, close, (int fd))
{
    ProfwrapCall *call = TIMED_BEGIN("close", NODE_IO);
    File *file = files_remembered(fd);
    files_forget(fd, fd);
    int result = REAL(close)(fd);
    if (call)
        timed_end(call, file, FILE_OTHER, 0);
    return result;
}

#if __GLIBC_PREREQ(2, 34)
INTERPOSE(int, close_range, (unsigned first, unsigned last, int flags))
{
    files_forget(first, last);
    return REAL(close_range)(first, last, flags);
}

INTERPOSE(void, closefrom, (int first))
{
    files_forget(first > 0 ? first : 0, UINT_MAX);
    REAL(closefrom)(first);
}
#endif

INTERPOSE(int, closedir, (DIR * folder))
{
    // glibc answers EINVAL to NULL, though its header rules that out.
    DIR *volatile maybe_null = folder;
    int fd = maybe_null ? LIBC(dirfd)(folder) : -1;
    files_forget(fd, fd);
    return REAL(closedir)(folder);
}

INTERPOSE(int, dup2, (int from, int to))
{
    int result = REAL(dup2)(from, to);
    files_forget(to, to);
    return result;
}

INTERPOSE(int, dup3, (int from, int to, int flags))
{
    int result = REAL(dup3)(from, to, flags);
    files_forget(to, to);
    return result;
}
