// What the interposers of this folder share. None changes its function's result or errno, and none
// holds a lock during the real call, so a thread may be cancelled in it.
#pragma once

#include "format/profile_format.h"
#include "runtime/base/interpose.h"
#include "runtime/sources/calls.h"
#include "runtime/sources/io/files.h"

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

// The same for a call that returned the new descriptor `fd`, or -1.
void timed_end_open(ProfwrapCall *call, int fd);

// For a call that has begun and will read `fd`: sets the alarm if that is a pipe. Reading anything
// else may give less after a signal, or start its timeout again.
void timed_expect_read(ProfwrapCall *call, int fd);
