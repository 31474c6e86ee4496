// Hardware events per call path. The recorder reads a source of counts at the start and end of
// every timed call, charges the difference as it does time, and writes a CHUNK_COUNTERS after each
// thread's nodes: for every node, one uint64_t per event, which is the node's own share (callees
// that are timed are left out, short ones included), or UINT64_MAX where nothing was measured.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MOST_COUNTERS = 16 };

// Each function runs on the thread that it concerns, and may use libc. Calls that they make are not
// recorded. A forked child calls `start` again, with no `stop`.
typedef struct {
    unsigned count;                              // of events, at most MOST_COUNTERS
    void *(*start)(void);                        // the thread's state; NULL if it cannot count
    bool (*read)(void *state, uint64_t *values); // running totals, or UINT64_MAX; false if none
    void (*stop)(void *state);
} CounterSource;

// Counts on the calling thread, and on those that start later. The source is in static storage.
void counters_enable(const CounterSource *source);
