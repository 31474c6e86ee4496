#include "runtime/sources/io/timed.h"

#include "runtime/output/alarm.h"

__thread int io_muted;

void timed_end_on(ProfwrapCall *call, int fd, ProfileFileOperation operation, int64_t bytes)
{
    if (call)
        timed_end(call, files_by_descriptor(fd), operation, bytes > 0 ? bytes : 0);
}

void timed_end_open(ProfwrapCall *call, int fd)
{
    if (fd >= 0)
        files_forget(fd, fd);
    timed_end_on(call, fd, FILE_OTHER, 0);
}

void timed_expect_read(ProfwrapCall *call, int fd)
{
    if (call && files_by_descriptor(fd) && descriptor_of(fd) && descriptors[fd].is_pipe)
        alarm_set(call);
}
