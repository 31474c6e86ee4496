#include "runtime/base/output.h"

#include "format/profile_format.h"
#include "format/run_format.h"
#include "runtime/base/files.h"
#include "runtime/base/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// A temporary file untouched for this long was left by a process that was killed.
enum { ABANDONED_SECONDS = 20 };

static bool make_folder_of(char *path)
{
    char *slash = strrchr(path, '/');
    *slash = '\0';
    bool exists = rights_make_folder(path) || errno == EEXIST;
    *slash = '/';
    return exists;
}

static bool remove_if_abandoned(const char *path)
{
    struct stat status;
    bool is_old =
        file_status(path, &status) == 0 &&
        status.st_mtime + ABANDONED_SECONDS < (time_t)(clock_ns(CLOCK_REALTIME) / NS_PER_SECOND);
    errno = EEXIST;
    return is_old && file_remove(path) == 0;
}

bool output_open(Output *output, bool is_shared, Rights rights)
{
    char *temporary = output->temporary;
    const int flags = is_shared ? O_EXCL : O_TRUNC;
    snprintf(temporary, sizeof output->temporary, "%s" RUN_UNFINISHED_SUFFIX, output->path);
    output->fd = rights_create_file(temporary, flags, rights);
    if (output->fd < 0 && ((errno == ENOENT && make_folder_of(temporary)) ||
                           (errno == EEXIST && remove_if_abandoned(temporary))))
        output->fd = rights_create_file(temporary, flags, rights);
    output->error = 0;
    output->flushed = output->buffered = 0;
    return output->fd >= 0;
}

bool output_open_in_place(Output *output, int fd)
{
    output->fd = fd;
    output->error = 0;
    output->flushed = output->buffered = 0;
    *output->temporary = '\0';
    return fd >= 0;
}

static void write_at(Output *output, const char *data, size_t size, uint64_t offset)
{
    while (size && !output->error) {
        ssize_t written = file_write_at(output->fd, data, size, offset);
        if (written <= 0) {
            output->error = written ? errno : ENOSPC;
            return;
        }
        data += written;
        offset += written;
        size -= written;
    }
}

static void flush(Output *output)
{
    write_at(output, output->buffer, output->buffered, output->flushed);
    output->flushed += output->buffered;
    output->buffered = 0;
}

// How much of `size` fits into the buffer now; never 0.
static size_t make_room(Output *output, uint64_t size)
{
    if (output->buffered == sizeof output->buffer)
        flush(output);
    size_t room = sizeof output->buffer - output->buffered;
    return size < room ? size : room;
}

void output_write(Output *output, const void *data, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        part = make_room(output, size - done);
        memcpy(output->buffer + output->buffered, (const char *)data + done, part);
        output->buffered += part;
    }
}

void output_write_text(Output *output, const char *text)
{
    output_write(output, text, strlen(text) + 1);
}

void output_copy(Output *output, int fd, uint64_t offset, uint64_t size)
{
    for (uint64_t done = 0, part; done < size && !output->error; done += part) {
        part = make_room(output, size - done);
        if (file_read_at(fd, output->buffer + output->buffered, part, offset + done) !=
            (ssize_t)part)
            output->error = EIO;
        output->buffered += part;
    }
}

void output_align(Output *output)
{
    static const char zeros[8];
    output_write(output, zeros, -output_size(output) % 8);
}

void output_patch(Output *output, uint64_t offset, const void *data, size_t size)
{
    if (offset >= output->flushed) {
        memcpy(output->buffer + (offset - output->flushed), data, size);
    } else {
        flush(output);
        write_at(output, data, size, offset);
    }
}

bool output_close(Output *output)
{
    flush(output);
    if (!*output->temporary) {
        errno = output->error;
        return !errno && system_call(SYS_ftruncate, output->fd, output->flushed) == 0;
    }
    // A network file system may report a full disk only now.
    if (file_close(output->fd) != 0 && !output->error)
        output->error = errno;
    if (!output->error && file_rename(output->temporary, output->path) != 0)
        output->error = errno;
    if (output->error)
        file_remove(output->temporary);
    errno = output->error;
    return !output->error;
}

void output_begin_chunk(Output *output, uint32_t kind, uint32_t record_size)
{
    ProfileChunk chunk = {.kind = kind, .record_size = record_size};
    output->chunk_start = output_size(output);
    output_write(output, &chunk, sizeof chunk);
}

void output_end_chunk(Output *output)
{
    uint64_t size = output_size(output) - output->chunk_start - sizeof(ProfileChunk);
    output_patch(output, output->chunk_start + offsetof(ProfileChunk, size), &size, sizeof size);
    output_align(output);
}

uint64_t output_ticks_to_ns(const Output *output, uint64_t ticks)
{
    return ticks_to_ns(ticks, process.start, output->now);
}

void output_text_chunk(Output *output, uint32_t kind, const char *text)
{
    output_begin_chunk(output, kind, 0);
    output_write_text(output, text);
    output_end_chunk(output);
}
