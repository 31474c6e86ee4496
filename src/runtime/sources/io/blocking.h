// Calls on pipes, sockets and terminals, which may block for as long as somebody else likes.
// Waiting for a socket's peer is not I/O, and a process that blocks must keep its profile current.
#pragma once

#include "format/callee.h"
#include "runtime/sources/io/files.h"

#include <stddef.h>

// What a call is about to do.
typedef struct {
    int fd;
    ProfileFileOperation operation; // a read or a write; accept counts as a read
    size_t size;                    // 0 if unknown
    int socket_flags;
    bool is_resumed; // libc goes on after a short read or write
} Transfer;

typedef enum {
    WILL_NOT_BLOCK, // or it is not worth finding out
    MAY_BLOCK,
    WILL_IDLE, // it reads a socket that has nothing yet
} Forecast;

// Leaves errno alone.
Forecast blocking_forecast(const Transfer *transfer);

// For a call that has begun and may block: sets the alarm, or takes a snapshot now if a signal
// would change the call's result.
void blocking_prepare(ProfwrapCall *call, const Transfer *transfer);
