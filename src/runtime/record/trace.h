// With PROFWRAP_TRACE=1, each thread's timed calls, for a timeline. A full buffer makes room by
// dropping its shortest calls, so memory is bounded and the outline of the whole run remains.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t start, ticks;
    uint32_t node;
} TraceEvent;

typedef struct {
    TraceEvent *events;
    uint32_t count, capacity;
    uint64_t shortest_ticks;
} Trace;

extern bool trace_is_on;

void trace_add(Trace *trace, uint32_t node, uint64_t start, uint64_t ticks);
