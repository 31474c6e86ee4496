// Which waits are idle, and which hold the program up.
//
// A profile has no time axis, so the answer comes from a balance: the part of the wall time that
// no thread's work covers is time in which the whole program stood still. Only so much of the
// waits for other threads and processes can have held it up. The rest passed while others worked.
#pragma once

#include "format/files_format.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a call waits for. Those after WAIT_CONTENTION are in the order in which they are taken to
// explain a standstill.
typedef enum {
    WAIT_CONTENTION, // a lock, a barrier, a file, MPI, or anything unknown: never idle
    WAIT_REQUEST,    // work from outside, as in an event loop: always idle
    WAIT_TIMER,      // idle only in a heartbeat, or a server's housekeeping thread
    WAIT_DESCRIPTOR, // a socket or a poll; in a server, that is a request
    WAIT_PIPE,
    WAIT_CHILD,
    WAIT_THREAD, // a join, a condition, a semaphore or a signal
    WAIT_CAUSES,
} WaitCause;

WaitCause wait_cause_of(const char *call);

// Whether an I/O call reads or writes, and so may wait at a pipe.
ProfileFileOperation wait_transfer_of(const char *call);

// Whether the call accepts a connection, which makes its process a server.
bool wait_accepts(const char *call);

typedef struct {
    uint64_t all_ns;
    uint64_t waited_ns[WAIT_CAUSES]; // off the processor; that of WAIT_CONTENTION is not needed
    bool takes_requests;             // it is a main thread, or accepts connections
    uint64_t idle_ns[WAIT_CAUSES];   // the result
} ThreadWaits;

// Fills in `idle_ns` for threads that work together for `wall_ns`, while threads outside the
// array are occupied for `elsewhere_ns`. Returns how long these were occupied: all but idle.
uint64_t idle_find(ThreadWaits *threads, size_t count, uint64_t wall_ns, uint64_t elsewhere_ns);
