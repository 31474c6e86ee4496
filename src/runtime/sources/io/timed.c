#include "runtime/sources/io/timed.h"

#include "runtime/record/thread.h"

__thread int io_muted;

void timed_end_on(ProfwrapCall *call, int fd, ProfileFileOperation operation, int64_t bytes)
{
    if (call)
        timed_end(call, files_by_descriptor(fd), operation, bytes > 0 ? bytes : 0);
}

void timed_end_open(ProfwrapCall *call, int fd, const char *path)
{
    if (fd >= 0)
        files_forget(fd, fd);
    if (fd >= 0 && call && path)
        files_note_opened(fd, path);
    timed_end_on(call, fd, FILE_OTHER, 0);
}

TimedTransfer timed_transfer_begin(const ProfwrapCallee *callee, const ProfwrapCallee *idle,
                                   void *here, const Transfer *transfer)
{
    if (io_muted || !thread_current())
        return (TimedTransfer){0};
    Forecast forecast = blocking_forecast(transfer);
    bool is_idle = forecast == WILL_IDLE && idle;
    ProfwrapCall *call = profwrap_call_begin(is_idle ? idle : callee, here);
    if (forecast != WILL_NOT_BLOCK)
        blocking_prepare(call, transfer);
    return (TimedTransfer){call, is_idle ? callee : NULL, here};
}

uint64_t timed_transfer_end(const TimedTransfer *timed, uint64_t bytes_out, uint64_t bytes_in)
{
    if (!timed->uncounted)
        return profwrap_call_end(timed->call, bytes_out, bytes_in);
    profwrap_call_end(timed->call, 0, 0);
    profwrap_call_count(timed->uncounted, timed->here, bytes_out, bytes_in);
    return 0;
}

void timed_transfer_end_on(const TimedTransfer *timed, const Transfer *transfer, int64_t result)
{
    if (!timed->call)
        return;
    uint64_t bytes = result > 0 ? result : 0, out = transfer->operation == FILE_WRITE ? bytes : 0;
    uint64_t ticks = timed_transfer_end(timed, out, bytes - out);
    file_add_call(files_by_descriptor(transfer->fd), transfer->operation, ticks, bytes);
}
