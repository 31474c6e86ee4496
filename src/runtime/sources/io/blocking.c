#include "runtime/sources/io/blocking.h"

#include "runtime/base/files.h"
#include "runtime/output/alarm.h"
#include "runtime/output/snapshots.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>

// A write of more may block although the descriptor is ready.
enum { PIPE_CAPACITY = 64 << 10 };

static bool is_nonblocking(int fd)
{
    return system_call(SYS_fcntl, fd, F_GETFL) & O_NONBLOCK;
}

// The kernel's structure starts as libc's does, and is shorter.
static bool read_terminal(int fd, struct termios *settings)
{
    return system_call(SYS_ioctl, fd, TCGETS, settings) == 0;
}

static Channel find_channel(int fd, File *file)
{
    struct stat status;
    struct termios settings;
    if ((file && file->is_regular) || file_status_of(fd, &status) != 0)
        return CHANNEL_PROMPT;
    // The other records stand for many things each.
    if (file && *file->name == '/')
        file->is_regular = S_ISREG(status.st_mode);
    if (S_ISREG(status.st_mode) || is_nonblocking(fd))
        return CHANNEL_PROMPT;
    if (S_ISSOCK(status.st_mode))
        return CHANNEL_SOCKET;
    // An eventfd, timerfd or the like has no type.
    if (S_ISFIFO(status.st_mode) || !(status.st_mode & S_IFMT))
        return CHANNEL_PIPE;
    return S_ISCHR(status.st_mode) && read_terminal(fd, &settings) ? CHANNEL_TERMINAL
                                                                   : CHANNEL_PROMPT;
}

static bool is_ready(const Transfer *transfer)
{
    bool reads = transfer->operation == FILE_READ;
    struct pollfd poll = {transfer->fd, reads ? POLLIN : POLLOUT, 0};
    struct timespec no_wait = {0};
    return (reads || transfer->size <= PIPE_CAPACITY) &&
           system_call(SYS_ppoll, &poll, 1L, &no_wait, NULL, 0L) != 0;
}

static Forecast look(const Transfer *transfer, Descriptor *descriptor)
{
    if (descriptor->channel == CHANNEL_UNKNOWN)
        descriptor->channel = find_channel(transfer->fd, descriptor_file(descriptor));
    bool reads_socket = descriptor->channel == CHANNEL_SOCKET && transfer->operation == FILE_READ;
    if (descriptor->channel == CHANNEL_PROMPT || !(reads_socket || alarm_is_affordable()))
        return WILL_NOT_BLOCK;
    bool may_want_more = transfer->operation == FILE_READ &&
                         (transfer->is_resumed || transfer->socket_flags & MSG_WAITALL);
    if (is_ready(transfer))
        return may_want_more ? MAY_BLOCK : WILL_NOT_BLOCK;
    // It may have been made so through ioctl, or through another descriptor.
    if (is_nonblocking(transfer->fd)) {
        descriptor->channel = CHANNEL_PROMPT;
        return WILL_NOT_BLOCK;
    }
    return reads_socket ? WILL_IDLE : MAY_BLOCK;
}

Forecast blocking_forecast(const Transfer *transfer)
{
    Descriptor *descriptor = files_by_descriptor(transfer->fd) ? descriptor_of(transfer->fd) : NULL;
    if (!descriptor || descriptor->channel == CHANNEL_PROMPT ||
        transfer->socket_flags & MSG_DONTWAIT)
        return WILL_NOT_BLOCK;
    int saved_errno = errno;
    Forecast forecast = look(transfer, descriptor);
    errno = saved_errno;
    return forecast;
}

static bool socket_option(int fd, int option, void *value, socklen_t size)
{
    return system_call(SYS_getsockopt, fd, SOL_SOCKET, option, value, &size) == 0;
}

// Whether the kernel restarts it after a signal, with nothing done and no timeout begun again.
static bool is_restarted(const Transfer *transfer, Channel channel)
{
    int fd = transfer->fd, fewest_bytes;
    struct timeval timeout;
    struct termios settings;
    if (transfer->operation == FILE_WRITE)
        return channel != CHANNEL_SOCKET &&
               (transfer->is_resumed ||
                (channel == CHANNEL_PIPE && transfer->size && transfer->size <= PIPE_BUF));
    if (channel == CHANNEL_TERMINAL)
        return read_terminal(fd, &settings) &&
               (settings.c_lflag & ICANON || (!settings.c_cc[VTIME] && settings.c_cc[VMIN] <= 1));
    return channel == CHANNEL_PIPE ||
           (!(transfer->socket_flags & MSG_WAITALL) &&
            socket_option(fd, SO_RCVTIMEO, &timeout, sizeof timeout) && !timeout.tv_sec &&
            !timeout.tv_usec &&
            socket_option(fd, SO_RCVLOWAT, &fewest_bytes, sizeof fewest_bytes) &&
            fewest_bytes <= 1);
}

void blocking_prepare(ProfwrapCall *call, const Transfer *transfer)
{
    const Descriptor *descriptor = descriptor_of(transfer->fd);
    if (!call || !descriptor || !alarm_is_affordable())
        return;
    int saved_errno = errno;
    bool may_be_woken = is_restarted(transfer, descriptor->channel);
    errno = saved_errno;
    if (may_be_woken)
        alarm_set(call);
    else
        snapshot_before_blind_wait();
}
