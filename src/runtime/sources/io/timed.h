// What the interposers of this folder share. None changes its function's result or errno, and none
// holds a lock during the real call, so a thread may be cancelled in it.
#pragma once

#include "format/profile_format.h"
#include "runtime/base/interpose.h"
#include "runtime/sources/calls.h"
#include "runtime/sources/io/blocking.h"

// Above 0 while the thread is in an MPI call that is not recorded, whose I/O is not the program's.
extern __thread int io_muted __attribute__((tls_model("initial-exec"), visibility("hidden")));

// Starts timing the interposer that uses this, under the name `shown`. Gives NULL if the call is
// not recorded.
#define TIMED_BEGIN(shown, kind)                                                                   \
    ({                                                                                             \
        static const ProfwrapCallee callee = {shown, kind};                                        \
        io_muted ? NULL : profwrap_call_begin(&callee, PROFWRAP_HERE);                             \
    })

// Ends a call and adds it to a file, which may be NULL.
static inline void timed_end(ProfwrapCall *call, File *file, ProfileFileOperation operation,
                             uint64_t bytes)
{
    uint64_t ticks = profwrap_call_end(call, operation == FILE_WRITE ? bytes : 0,
                                       operation == FILE_READ ? bytes : 0);
    file_add_call(file, operation, ticks, bytes);
}

// The same for a call on a descriptor; `bytes` is negative if it failed.
void timed_end_on(ProfwrapCall *call, int fd, ProfileFileOperation operation, int64_t bytes);

// The same for a call that returned the new descriptor `fd`, or -1. `path` is what it opened,
// from the current folder; NULL if there is no such path.
void timed_end_open(ProfwrapCall *call, int fd, const char *path);

// A read or write that is being timed.
typedef struct {
    ProfwrapCall *call; // NULL if it is not recorded
    // Set if `call` is the wait for a socket's peer. The read itself is counted at the end.
    const ProfwrapCallee *uncounted;
    void *here;
} TimedTransfer;

// `idle` names that wait. If it is NULL, the call keeps its own name.
TimedTransfer timed_transfer_begin(const ProfwrapCallee *callee, const ProfwrapCallee *idle,
                                   void *here, const Transfer *transfer);

// Returns the ticks that were I/O.
uint64_t timed_transfer_end(const TimedTransfer *timed, uint64_t bytes_out, uint64_t bytes_in);

// The same, and adds it to its file; `result` is the bytes moved, or negative.
void timed_transfer_end_on(const TimedTransfer *timed, const Transfer *transfer, int64_t result);
